import type { Entry } from "../ledger/entry.ts";
import { indented, type Printer, type Style } from "./terminal.ts";

const LOOKS: { [Type in Entry["type"]]?: [mark: string, Style] } = {
  "attempt-started": ["▸", "bold"],
  "task-done": ["✓", "green"],
  "gate-passed": ["✓", "green"],
  "attempt-failed": ["✗", "red"],
  "task-blocked": ["■", "red"],
  "gate-blocked": ["■", "red"],
  "contract-missed": ["!", "yellow"],
  "environment-broke": ["!", "yellow"],
  "decision-refused": ["!", "yellow"],
  "task-held": ["!", "yellow"],
  "repair-ended": ["!", "yellow"],
  concluded: ["=", "bold"],
};

/** An event for people. Bookkeeping prints nothing. */
export function showEvent(printer: Printer, { type, at, message }: Entry, withDate = false): void {
  if (!message) return;
  const [headline = "", ...details] = message.split("\n");
  const [mark, style] = LOOKS[type] ?? ["·"];
  // Swedish is the locale that writes local time in the ISO order.
  const time = new Date(at).toLocaleString("sv").slice(withDate ? 0 : 11);
  printer.line(["dim", `${time} `], style ? [style, `${mark} ${headline}`] : `${mark} ${headline}`);
  if (details.length > 0) printer.line(indented(details.join("\n"), " ".repeat(withDate ? 4 : 11)));
}
