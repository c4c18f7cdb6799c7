import { count } from "../core/count.ts";
import type { Status, TaskStatus, Verdict } from "../core/run/status.ts";
import { attentionFor, nextCommand, summary } from "../report/attention.ts";
import { indented, type Piece, type Printer, type Style } from "./terminal.ts";

const MARKS: Record<TaskStatus["state"], [Style, string]> = {
  pending: ["dim", "○"],
  running: ["cyan", "▸"],
  held: ["yellow", "!"],
  done: ["green", "✓"],
  blocked: ["red", "■"],
  skipped: ["dim", "-"],
};
const VERDICT_STYLES: Partial<Record<Verdict, Style>> = { COMPLETED: "green", BLOCKED: "red", RUNNING: "cyan" };
const ITEMS_SHOWN = 8;

export function showTasks(printer: Printer, { tasks }: Status): void {
  const width = tasks.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  const lines: Piece[][] = [];
  let heading: string | undefined;
  for (const { id, title, state, phase, evidence, proof, whyUnproven, attempts, required, waitsFor } of tasks) {
    if (phase !== heading && phase !== undefined) lines.push([["bold", phase]]);
    heading = phase;
    const facts = [
      evidence ?? (state === "pending" ? !required && "optional" : state),
      proof && whyUnproven && `not proven: ${whyUnproven}`,
      attempts > 1 && `${attempts} attempts`,
      waitsFor.length > 0 && `after ${waitsFor.join(", ")}`,
    ].filter(Boolean);
    const details = facts.length > 0 ? `  (${facts.join(", ")})` : "";
    lines.push(["  ", MARKS[state], ` ${id.padEnd(width)}  ${title}`, ["dim", details]]);
  }
  printer.lines(lines);
}

/** The one summary of several plans. */
export function showQueue(printer: Printer, statuses: Status[]): void {
  printer.line("\n", ["bold", count(statuses.length, "plan")]);
  for (const status of statuses) {
    const { plan, verdict } = status;
    printer.line("  ", [VERDICT_STYLES[verdict] ?? "yellow", verdict.padEnd(11)], ` ${plan}: ${summary(status)}`);
    if (verdict !== "COMPLETED") printer.line(["dim", `${" ".repeat(14)}Next: `], nextCommand(status));
  }
  printer.line(["dim", "All of it on one page: "], "pawl report --all");
}

/** What needs a person, then the verdict and the next command: how every stop ends. */
export function showVerdict(printer: Printer, status: Status): void {
  const { verdict, error, hints } = status;
  for (const { heading, items, isWhole } of attentionFor(status)) {
    const shown = isWhole ? items : items.slice(0, ITEMS_SHOWN);
    printer.line("\n", ["yellow", heading]);
    for (const item of shown) printer.line(indented(item));
    if (items.length > shown.length) printer.line(`  and ${items.length - shown.length} more, in \`pawl report\``);
  }
  printer.line();
  if (status.worktree && status.branch)
    printer.line("The work is on the branch ", ["bold", status.branch], `, in ${status.worktree}`);
  printer.hanging([[VERDICT_STYLES[verdict] ?? "yellow", verdict], ": "], verdict.length + 2, summary(status));
  if (error) printer.line(indented(error));
  for (const hint of hints) printer.line(["cyan", "hint: "], hint);
  if (status.reserved === "stay" && verdict !== "RUNNING")
    printer.line(["cyan", "A run is staying, and goes on once you decide."]);
  const pull = status.delivery?.url;
  if (pull && !status.reason?.includes(pull)) printer.line(["dim", "Pull request: "], pull);
  printer.line(["dim", "Next: "], nextCommand(status));
}
