import { named } from "../core/epic/graph.ts";
import { type EpicStatus, mergedAmong, type StoryStatus } from "../core/epic/status.ts";
import type { StoryState } from "../core/epic/view.ts";
import { nameOf } from "../core/issue-key.ts";
import type { EpicEvent } from "../delivery/epic/options.ts";
import { toLine } from "../ledger/entry.ts";
import { dollars } from "../report/figures.ts";
import { timeOfDay } from "./local-time.ts";
import { indented, out, type Printer, plain, type Style } from "./terminal.ts";

const MARKS: Record<StoryState, [Style, string]> = {
  pending: ["dim", "○"],
  in_flight: ["cyan", "▸"],
  ready: ["green", "●"],
  merged: ["green", "✓"],
  ejected: ["red", "■"],
  blocked: ["yellow", "!"],
};
const CLOSED: [Style, string] = ["dim", "–"];

export function printEpicEvent(event: EpicEvent | { type: "epic-ended"; status: EpicStatus }): void {
  const safe = JSON.parse(JSON.stringify(event), (_, value) => (typeof value === "string" ? plain(value) : value));
  process.stdout.write(`${toLine({ at: new Date().toISOString(), ...safe })}\n`);
}

export function showEpicEvent(event: EpicEvent): void {
  if (event.type === "epic-started") {
    out.line(["bold", `Epic ${nameOf(event.status.epic)}: ${event.status.title}`]);
    showStories(out, event.status);
    out.line();
    return;
  }
  const time = timeOfDay(Date.now());
  const mark = event.type === "story-changed" ? MARKS[event.state] : "·";
  out.line(["dim", `${time} `], event.issue === undefined ? "" : `${nameOf(event.issue)} `, mark, ` ${event.message}`);
}

function showStories(printer: Printer, { stories }: EpicStatus): void {
  const width = Math.max(...stories.map(({ issue }) => nameOf(issue).length));
  for (const story of stories) {
    const { issue, title, state, isClosed } = story;
    printer.line("  ", isClosed ? CLOSED : MARKS[state], ` ${nameOf(issue).padEnd(width)}  ${title}`, [
      "dim",
      `  (${factsOf(story)})`,
    ]);
  }
}

function factsOf({ state, isClosed, depends, blockedBy, pull, worktree, awaitsApproval }: StoryStatus): string {
  if (isClosed) return "closed";
  if (awaitsApproval) return "awaits approval";
  if (state === "blocked") return `blocked by ${named(blockedBy)}`;
  if (state === "pending" && depends.length > 0) return `after ${named(depends)}`;
  const where = state === "ejected" ? worktree : state === "ready" ? pull?.url : undefined;
  return [state.replace("_", " "), where].filter(Boolean).join(": ");
}

export function showEpicEnding(printer: Printer, status: EpicStatus, resume: string): void {
  const { verdict, reason = "", hints, stories, usd } = status;
  const merged = mergedAmong(stories);
  const closed = stories.filter(({ isClosed }) => isClosed).length;
  const style = verdict === "COMPLETED" ? "green" : verdict === "BLOCKED" ? "red" : "yellow";
  printer.line();
  showStories(printer, status);
  const ready = stories.filter(({ state }) => state === "ready").length;
  const figures = [
    `${merged} of ${stories.length} merged`,
    closed > 0 && `${closed} closed`,
    ready > 0 && `${ready} ready to merge`,
    usd > 0 && dollars(usd),
  ];
  printer.line("\n", [style, verdict], `: ${figures.filter(Boolean).join(", ")}.`);
  printer.line(indented(reason));
  for (const hint of hints) printer.line(["cyan", "hint: "], hint);
  if (merged + closed < stories.length) printer.line(["dim", "Next: "], resume);
}
