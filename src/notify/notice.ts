import type { EpicStatus } from "../core/epic/status.ts";
import { KEY_PATTERN, keyOf, nameOf } from "../core/issue-key.ts";
import { isQuestion } from "../core/run/questions.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import type { Status } from "../core/run/status.ts";
import type { Entry } from "../ledger/entry.ts";
import { nextCommand, summary } from "../report/attention.ts";
import { duration } from "../report/figures.ts";

/** Something that a person who is not watching should hear of. */
export interface Notice {
  /** The same for the same event, in whichever run it is seen. */
  key: string;
  event: "blocked" | "waiting" | "ended";
  title: string;
  message: string;
  task?: string;
  verdict?: string;
}

/** A shorter wait is over before anyone could act on it. */
const LONG_WAIT_MS = 60_000;

/** After one of these, a run that ends as the last one did is news again. */
const PROGRESS: Entry["type"][] = [
  "decided",
  "task-done",
  "task-held",
  "task-blocked",
  "attempt-failed",
  "gate-passed",
  "review-taken",
  "draft-taken",
];

export const isProgress = ({ type }: Entry): boolean => PROGRESS.includes(type);

/** What this event is worth telling while the run goes on, if anything. */
export function noticeOfEvent(entry: Entry, status: () => Status): Notice | undefined {
  if (entry.type === "task-blocked") {
    const { task, block } = entry.data;
    const now = status();
    const title = now.tasks.find(({ id }) => id === task)?.title ?? "";
    const lines = [
      `${task} ${title}`,
      block.reason,
      ...(isQuestion(block) && block.said ? [block.said] : []),
      `Next: pawl status ${shellWord(now.plan)}`,
    ];
    return {
      key: entry.sum,
      event: "blocked",
      task,
      title: `${titleOf(now)}: ${task} is blocked`,
      message: lines.join("\n"),
    };
  }
  if (entry.type !== "wait-started") return undefined;
  const { agent, until } = entry.data;
  const ms = until - Date.parse(entry.at);
  if (ms < LONG_WAIT_MS) return undefined;
  const title = `${titleOf(status())}: waiting ${duration(ms)}`;
  return { key: `${agent} ${until}`, event: "waiting", title, message: `${entry.message}. The run goes on by itself.` };
}

/** `progress` names the last event that moved the plan on. */
export function noticeOfEnd(status: Status, progress: string): Notice | undefined {
  const { verdict, reason } = status;
  // Whoever interrupted it knows, and wants pawl gone at once.
  if (verdict === "INTERRUPTED") return undefined;
  return {
    key: `${progress} ${verdict} ${reason}`,
    event: eventOf(verdict),
    verdict,
    title: `${titleOf(status)}: ${verdict}`,
    message: `${summary(status)}\nNext: ${nextCommand(status)}`,
  };
}

export const noticeOfError = (status: Status, progress: string, message: string): Notice => ({
  key: `${progress} ${message}`,
  event: "ended",
  title: `${titleOf(status)}: stopped by an error`,
  message,
});

function titleOf({ title, plan }: Status): string {
  const issue = new RegExp(`/issue-(${KEY_PATTERN})/plan\\.md$`).exec(plan)?.[1];
  return `${issue ? `${nameOf(keyOf(issue))} ` : ""}${(title || plan).slice(0, 80)}`;
}

/** An epic's own end. Each story has told of its own. */
export function noticeOfEpic({ epic, title, verdict, reason = "", stories }: EpicStatus): Notice | undefined {
  if (verdict === "INTERRUPTED" || verdict === "RUNNING") return undefined;
  const key = [verdict, ...stories.map(({ state }) => state)].join(" ");
  return {
    key,
    event: eventOf(verdict),
    verdict,
    title: `Epic ${nameOf(epic)} ${title.slice(0, 80)}: ${verdict}`,
    message: reason,
  };
}

const eventOf = (verdict: string) => (verdict === "WAITING" ? "waiting" : verdict === "BLOCKED" ? "blocked" : "ended");
