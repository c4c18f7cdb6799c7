import { describeDenial } from "../core/agent.ts";
import { listOf } from "../core/caveats.ts";
import { describeFindings } from "../core/replies.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { describeDecision } from "../core/run/stale-answer.ts";
import type { Status, TaskStatus } from "../core/run/status.ts";
import { spending } from "./figures.ts";

/** Something in a run that a person should look at. */
export interface Attention {
  heading: string;
  /** Each a sentence, a path or a command. */
  items: string[];
  /** A program's own words. */
  error?: string;
  /** A person decides by these items, so even a short view shows them all. */
  isWhole?: boolean;
}

/** All that a person should look at, the most pressing first. */
export const attentionFor = (status: Status): Attention[] => [...needsOf(status), ...cautionsOf(status)];

const named = ({ id, title }: TaskStatus) => `${id} ${title}`;
const hasItems = ({ items }: Attention) => items.length > 0;

/** What keeps the plan from finishing. */
export function needsOf(status: Status): Attention[] {
  const { tasks, gate } = status;
  const blocked = new Set(tasks.filter(({ block }) => block).map(({ id }) => id));
  return [
    ...(gate
      ? [
          {
            heading: `The ${gate.stage} waits for your approval`,
            items: [[status.worktree, gate.path].filter(Boolean).join("/"), ...gate.lines],
            isWhole: true,
          },
        ]
      : []),
    ...tasks.flatMap((task) => {
      const { block, state } = task;
      if (!block) return [];
      const heading = `${block.cause === "person" ? "For you" : state === "skipped" ? "Skipped after a block" : "Blocked"}: ${named(task)}`;
      return {
        heading,
        items: [
          block.reason,
          ...(block.isQuestion && block.said ? [`It said: ${block.said}`] : []),
          ...block.suggestions,
        ],
        error: block.errors.at(-1),
      };
    }),
    {
      heading: "Decisions that no run has applied yet (`pawl withdraw` takes back the last)",
      items: status.pendingDecisions.map(({ decision }) => describeDecision(decision)),
    },
    {
      heading: "Waiting for other tasks",
      items: tasks
        .filter(({ waitsFor }) => waitsFor.some((id) => blocked.has(id)))
        .map((task) => `${named(task)} (for ${task.waitsFor.join(", ")})`),
    },
    { heading: "Held until the checks pass", items: tasks.filter(({ state }) => state === "held").map(named) },
  ].filter(hasItems);
}

/** Where finished work may be less than its ticks suggest. */
export function cautionsOf(status: Status): Attention[] {
  const { tasks } = status;
  const those = (test: (task: TaskStatus) => boolean) => tasks.filter(test).map(named);
  return [
    { heading: "Not verified, because no command can check them", items: status.notVerified },
    {
      heading: "Verify: lines that are prose, and so were never run",
      items: tasks.flatMap(({ id, evidence, proseVerify = [] }) =>
        evidence ? proseVerify.map((prose) => `${id}: ${prose}`) : [],
      ),
    },
    {
      heading: "Ticked by a person or another tool, and not verified",
      items: those(({ evidence }) => evidence === "claimed"),
    },
    { heading: "Ticked with no check that covers it", items: those(({ evidence }) => evidence === "unchecked") },
    {
      heading: "Already green before the work, so it proves nothing",
      items: tasks.flatMap(({ state, greenBefore = [] }) => (state === "done" ? greenBefore : [])),
    },
    {
      heading: "Not seen in a browser",
      items: tasks.flatMap((task) => (task.notSeen ? `${named(task)}: ${task.notSeen}` : [])),
    },
    {
      heading: "Added functions that can be emptied with no test failing",
      items: tasks.flatMap(({ id, proof }) => proof?.unnoticed.map((each) => `${id}: ${each}`) ?? []),
    },
    {
      heading: "Passed on a second opinion",
      items: tasks.flatMap(({ id, secondOpinion }) => secondOpinion.map((doubt) => `${id}: ${doubt}`)),
    },
    {
      heading: "What the agent admitted",
      items: tasks.flatMap(({ id, admissions }) => admissions.map((words) => `${id}: ${words}`)),
    },
    {
      heading: "Denied to the agent, so a part of the task may be missing",
      items: tasks.flatMap(({ id, denials }) =>
        denials.map((denial) => `${id}: ${describeDenial(denial)}. ${denial.fix}`),
      ),
    },
    { heading: "Old failures, which were there before any work", items: status.knownFailures },
    { heading: "Flaky: they failed, then passed on the same files", items: status.flaky },
    { heading: "Not committed, because they held your own uncommitted work", items: status.withheld },
    {
      heading: "Not committed, so a fresh clone lacks this work",
      items: status.leftOut.map(({ path, why }) => `${path}: ${why}.`),
    },
    {
      heading: "The checks also ran with these uncommitted files, which are no task's work",
      items: status.uncommitted,
    },
    { heading: "During the run", items: status.caveats },
    { heading: "Remarks from review", items: status.remarks.map((remark) => describeFindings([remark])) },
  ].filter(hasItems);
}

/** The command to type next. */
export function nextCommand({ verdict, plan, gate, decision, resume, reserved }: Status): string {
  if (verdict === "RUNNING") return "pawl log";
  if (verdict === "COMPLETED") return plan ? `pawl report ${shellWord(plan)}` : "git pull";
  return gate?.approve ?? decision ?? (reserved === "stay" ? "pawl log" : resume);
}

/** What follows the verdict, wherever that is shown. */
export function summary(status: Status): string {
  const figures = [status.tasks.length > 0 && tally(status), spending(status.usage)].filter(Boolean).join(", ");
  const missing = [...status.withheld, ...status.leftOut.map(({ path }) => path)].filter(
    (path) => path !== status.plan,
  );
  const lack = status.verdict === "COMPLETED" && missing.length > 0 && `But the commits lack ${listOf(missing, 3)}.`;
  return [figures && `${figures}.`, status.reason, lack].filter(Boolean).join(" ");
}

/** The tasks that progress is measured in. An optional one counts only once it is done. */
export const countedTasks = (tasks: TaskStatus[]): TaskStatus[] =>
  tasks.filter(({ required, state }) => required || state === "done");

export function tally(status: Status): string {
  const tasks = countedTasks(status.tasks);
  const count = (state: TaskStatus["state"]) => tasks.filter((task) => task.state === state).length;
  const others = (["blocked", "skipped", "held"] as const).filter((state) => count(state) > 0);
  return [`${count("done")} of ${tasks.length} done`, ...others.map((state) => `${count(state)} ${state}`)].join(", ");
}
