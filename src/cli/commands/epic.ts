import { named } from "../../core/epic/graph.ts";
import type { EpicStatus, StoryStatus } from "../../core/epic/status.ts";
import type { StoryState } from "../../core/epic/view.ts";
import type { Ending } from "../../core/events.ts";
import { initialState } from "../../core/initial.ts";
import { describe } from "../../core/status.ts";
import { type Entry, toLine } from "../../ledger/entry.ts";
import { dollars } from "../../report/figures.ts";
import type { EpicEvent, EpicOptions } from "../../runner/epic/options.ts";
import { runEpic } from "../../runner/epic/run-epic.ts";
import type { IssueOptions, IssueOutcome } from "../../runner/issue/options.ts";
import { runIssue } from "../../runner/issue/run-issue.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { err, indented, out, type Printer, plain, type Style } from "../terminal.ts";
import { watched } from "../watched.ts";

const MARKS: Record<StoryState, [Style, string]> = {
  pending: ["dim", "○"],
  in_flight: ["cyan", "▸"],
  ready: ["green", "●"],
  merged: ["green", "✓"],
  ejected: ["red", "■"],
  blocked: ["yellow", "!"],
};

export async function epic({ json, ...options }: EpicOptions & { json?: boolean }): Promise<void> {
  const interrupts = catchInterrupts();
  const status = await runEpic({
    ...options,
    signal: interrupts.signal,
    onEpicEvent: json ? printEvent : showEvent,
    runStory: (story) => watchedStory(story, json, `pawl epic ${options.epic}`),
  });
  if (json) printEvent({ type: "epic-ended", status });
  showEnding(json ? err : out, status);
  const ending = status.verdict as Ending;
  process.exitCode = (ending === "INTERRUPTED" && interrupts.exitCode) || EXIT_FOR_VERDICT[ending];
}

async function watchedStory(options: IssueOptions, json: boolean | undefined, resume: string): Promise<IssueOutcome> {
  const { issue } = options;
  let outcome!: IssueOutcome;
  await watched(options, { json, label: `#${issue}`, verdict: false }, async (display) => {
    const onEvent = (entry: Entry) => display.onEvent?.(Object.assign({ issue }, entry));
    outcome = await runIssue({ ...options, ...display, branch: options.branch, onEvent });
    const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
    return { ...status, verdict, reason, hints, resume };
  });
  return outcome;
}

function printEvent(event: EpicEvent | { type: "epic-ended"; status: EpicStatus }): void {
  const safe = JSON.parse(JSON.stringify(event), (_, value) => (typeof value === "string" ? plain(value) : value));
  process.stdout.write(`${toLine({ at: new Date().toISOString(), ...safe })}\n`);
}

function showEvent(event: EpicEvent): void {
  if (event.type === "epic-started") {
    out.line(["bold", `Epic #${event.status.epic}: ${event.status.title}`]);
    showStories(out, event.status);
    out.line();
    return;
  }
  const time = new Date().toLocaleTimeString("sv");
  const mark = event.type === "story-changed" ? MARKS[event.state] : "·";
  out.line(["dim", `${time} `], event.issue === undefined ? "" : `#${event.issue} `, mark, ` ${event.message}`);
}

function showStories(printer: Printer, { stories }: EpicStatus): void {
  const width = Math.max(...stories.map(({ issue }) => String(issue).length));
  for (const story of stories) {
    const { issue, title, state } = story;
    printer.line("  ", MARKS[state], ` #${String(issue).padEnd(width)}  ${title}`, ["dim", `  (${factsOf(story)})`]);
  }
}

function factsOf({ state, depends, blockedBy, pull, worktree }: StoryStatus): string {
  if (state === "blocked") return `blocked by ${named(blockedBy)}`;
  if (state === "pending" && depends.length > 0) return `after ${named(depends)}`;
  const where = state === "ejected" ? worktree : state === "ready" ? pull?.url : undefined;
  return [state.replace("_", " "), where].filter(Boolean).join(": ");
}

function showEnding(printer: Printer, status: EpicStatus): void {
  const { verdict, reason = "", hints, stories, usd } = status;
  const merged = stories.filter(({ state }) => state === "merged").length;
  const style = verdict === "COMPLETED" ? "green" : verdict === "BLOCKED" ? "red" : "yellow";
  printer.line();
  showStories(printer, status);
  printer.line("\n", [style, verdict], `: ${merged} of ${stories.length} merged${usd > 0 ? `, ${dollars(usd)}` : ""}.`);
  printer.line(indented(reason));
  for (const hint of hints) printer.line(["cyan", "hint: "], hint);
}
