import type { Status, TaskStatus, Verdict } from "../core/status.ts";
import { attentionFor, nextCommand, tally } from "../report/attention.ts";
import { spending } from "../report/figures.ts";
import { indented, type Printer, type Style } from "./terminal.ts";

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
  let heading: string | undefined;
  for (const { id, title, state, phase, evidence, attempts, required, waitsFor } of tasks) {
    if (phase !== heading && phase !== undefined) printer.line(["bold", phase]);
    heading = phase;
    const facts = [
      evidence ?? (state === "pending" ? !required && "optional" : state),
      attempts > 1 && `${attempts} attempts`,
      waitsFor.length > 0 && `after ${waitsFor.join(", ")}`,
    ].filter(Boolean);
    printer.line("  ", MARKS[state], ` ${id.padEnd(width)}  ${title}`, [
      "dim",
      facts.length > 0 ? `  (${facts.join(", ")})` : "",
    ]);
  }
}

/** What needs a person, then the verdict and the next command: how every stop ends. */
export function showVerdict(printer: Printer, status: Status): void {
  const { verdict, reason, error, hints, usage } = status;
  for (const { heading, items } of attentionFor(status)) {
    printer.line("\n", ["yellow", heading]);
    for (const item of items.slice(0, ITEMS_SHOWN)) printer.line(indented(item));
    if (items.length > ITEMS_SHOWN) printer.line(`  and ${items.length - ITEMS_SHOWN} more, in \`pawl report\``);
  }
  const figures = [tally(status), spending(usage)].filter(Boolean).join(", ");
  printer.line("\n", [VERDICT_STYLES[verdict] ?? "yellow", verdict], `: ${figures}.${reason ? ` ${reason}` : ""}`);
  if (error) printer.line(indented(error));
  for (const hint of hints) printer.line(["cyan", "hint: "], hint);
  printer.line(["dim", "Next: "], nextCommand(status));
}
