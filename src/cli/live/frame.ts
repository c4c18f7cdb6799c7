import type { Status, TaskStatus } from "../../core/run/status.ts";
import { countedTasks, tally } from "../../report/attention.ts";
import { dollars, duration, roughly, spending } from "../../report/figures.ts";
import type { Piece, Style } from "../terminal.ts";
import type { Lane, LiveState } from "./live-state.ts";
import { cutTo, spread, widthOf } from "./rows.ts";

export interface FrameInput {
  liveState: LiveState;
  status: Status;
  maxCost?: number;
  label?: string;
  now: number;
  width: number;
}

export const FRAME_MS = 125;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const WIDEST_BAR = 28;
const NARROWEST_BAR = 12;
/** Below this, a task's title gets its whole row. */
const WIDE_ENOUGH_COLUMNS = 50;
const DOT = " · ";

/** The rows of the live view, none wider than the window. */
export function frame(moment: FrameInput): Piece[][] {
  const { liveState, width } = moment;
  const rows = [...liveState.lanes.flatMap((lane) => laneRows(lane, moment)), ...checksRow(moment), ...waitRow(moment)];
  return [...progressRows(moment), ...rows].map((row) => cutTo(row, width));
}

function progressRows({ liveState, status, maxCost, label, now, width }: FrameInput): Piece[][] {
  const { usage } = status;
  const tasks = countedTasks(status.tasks);
  const open = tasks.filter(({ state }) => state === "pending" || state === "running").length;
  const left = liveState.msLeft(open, now);
  const cost = usage.usd === undefined ? spending(usage) : `${usage.estimated ? "about " : ""}${dollars(usage.usd)}`;
  const figures = [
    cost && usage.usd !== undefined && maxCost !== undefined ? `${cost} of ${dollars(maxCost)}` : cost,
    `${clock(now - liveState.startedAt)} so far`,
    left !== undefined && `${roughly(left)} left`,
  ].filter(Boolean);
  const name: Piece[] = label ? [["bold", `${label} `]] : [];
  const count: Piece = ["bold", tasks.length > 0 ? tally(status) : "No tasks yet"];
  const room = width - widthOf([...name, count]) - 2;
  const rest: Piece = ["dim", figures.join(DOT)];
  // The window alone decides on one row or two, so that the bar does not jump as the figures change.
  const isWide = width >= 96;
  const cells = Math.min(WIDEST_BAR, isWide ? Math.max(room - widthOf([DOT, rest]), NARROWEST_BAR) : room);
  const head = [...name, ...(cells >= 4 ? [...bar(tasks, cells), "  "] : []), count];
  return isWide ? [[...head, ["dim", DOT], rest]] : [head, [rest]];
}

function bar(tasks: TaskStatus[], cells: number): Piece[] {
  const parts: [Style, TaskStatus["state"][]][] = [
    ["green", ["done"]],
    ["yellow", ["held", "skipped"]],
    ["red", ["blocked"]],
  ];
  let [seen, filled] = [0, 0];
  const pieces = parts.map(([style, states]): Piece => {
    seen += tasks.filter(({ state }) => states.includes(state)).length;
    const from = filled;
    filled = Math.floor((cells * seen) / Math.max(tasks.length, 1));
    return [style, "━".repeat(filled - from)];
  });
  return [...pieces, ["dim", "─".repeat(cells - filled)]];
}

function laneRows({ task: id, words = "", since, until, activity, tries }: Lane, moment: FrameInput): Piece[][] {
  const { liveState, status, now, width } = moment;
  const task = status.tasks.find((each) => each.id === id);
  const mark: Piece = liveState.wait || until ? ["dim", "○"] : spinner(now);
  const name: Piece[] = task ? [mark, " ", ["bold", task.id], ` ${task.title}`] : [mark, ` ${words}`];
  const numbers = tries ?? [(task?.attempts ?? 0) + 1];
  const attempts = `attempt${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  const facts: Piece = ["dim", `${task ? `${attempts}${DOT}` : ""}${clock((until ?? now) - since)}`];
  const said = until ? "waits its turn to be checked" : activity;
  const doing: Piece[][] = said && !liveState.wait ? [[["dim", `  ${said}`]]] : [];
  return [...(width >= WIDE_ENOUGH_COLUMNS ? [spread(name, [facts], width)] : [name, ["  ", facts]]), ...doing];
}

/** When they do not all fit, the latest are shown. */
function checksRow({ liveState, now, width }: FrameInput): Piece[][] {
  const cells = liveState.checks.map(({ name, result }): Piece[] => {
    if (!result) return ["  ", spinner(now), ` ${name}`];
    const mark: Piece = result.status === "failed" ? ["red", "✗"] : ["green", "✓"];
    return ["  ", mark, ` ${name} `, ["dim", duration(result.ms)]];
  });
  while (cells.length > 1 && widthOf(cells.flat()) > width) cells.shift();
  return cells.length > 0 ? [cells.flat()] : [];
}

function waitRow({ liveState: { wait }, now }: FrameInput): Piece[][] {
  if (!wait) return [];
  const why =
    wait.reason === "outage" ? `${wait.agent} cannot reach its provider` : `${wait.agent} is at its usage limit`;
  return [["  ", ["yellow", `Resuming in ${clock(Math.max(wait.until - now, 0) + 999)}`], ["dim", `${DOT}${why}`]]];
}

const spinner = (now: number): Piece => ["cyan", SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length)];

/** As a stopwatch shows it, so that a figure that ticks keeps its width. */
function clock(ms: number): string {
  const seconds = Math.floor(Math.max(ms, 0) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (part: number) => String(part).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
