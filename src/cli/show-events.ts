import type { Entry } from "../ledger/entry.ts";
import { localTime, timeOfDay } from "./local-time.ts";
import { indented, type Piece, type Printer, type Style } from "./terminal.ts";

const MARKS: { [Type in Entry["type"]]?: [mark: string, Style] } = {
  "attempt-started": ["▸", "bold"],
  "tries-started": ["▸", "bold"],
  "task-done": ["✓", "green"],
  "gate-passed": ["✓", "green"],
  "attempt-failed": ["✗", "red"],
  "task-blocked": ["■", "red"],
  "gate-blocked": ["■", "red"],
  "contract-missed": ["!", "yellow"],
  "environment-broke": ["!", "yellow"],
  "decision-refused": ["!", "yellow"],
  "batch-dissolved": ["!", "yellow"],
  "task-held": ["!", "yellow"],
  "repair-ended": ["!", "yellow"],
  concluded: ["=", "bold"],
};

/** An event for people. Bookkeeping prints nothing. */
export function showEvent(printer: Printer, { type, at, message }: Entry, { withDate = false, label = "" } = {}): void {
  if (!message) return;
  const [headline = "", ...details] = message.split("\n");
  const [mark, style] = MARKS[type] ?? ["·"];
  const time = withDate ? localTime(at) : timeOfDay(at);
  const margin = `${time} ${label && `${label} `}`;
  const styled = (text: string): Piece => (style ? [style, text] : text);
  const indent = margin.length + 2;
  printer.hanging([["dim", margin], styled(`${mark} `)], indent, styled(headline));
  // These hold commands and a program's own words, so a break is left to the terminal, which a copy ignores.
  if (details.length > 0) printer.line(indented(details.join("\n"), " ".repeat(withDate ? 4 : indent)));
}
