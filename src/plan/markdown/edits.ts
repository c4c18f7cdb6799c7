import type { NewTask } from "../../core/plan.ts";
import { inertLine } from "../one-line.ts";
import { boxColumn, type Entry, isHeading } from "./entry.ts";
import { INVISIBLE, type Line } from "./lines.ts";
import type { Box } from "./marks.ts";
import { addedStamp, noteText, withoutNote } from "./stamps.ts";
import { type Placed, refresh } from "./task.ts";

export function tick(placed: Placed, note: string | undefined): void {
  const { boxes, entry } = placed;
  if (note) writeNote(placed, noteText(note));
  if (boxes.size === 0) boxes.set(insertBox(entry.line), "open");
  // A step that the author dropped stays dropped, unless there is no other to carry the tick.
  const live = [...boxes].filter(([, mark]) => mark !== "skipped");
  for (const [box, mark] of live.length > 0 ? live : boxes) {
    if (mark !== "done") writeSign(box, "x");
    boxes.set(box, "done");
  }
  refresh(placed);
}

export function untick(placed: Placed): void {
  writeNote(placed, "");
  if (placed.task.mark !== "done") return;
  for (const [box, mark] of placed.boxes) {
    if (mark !== "done") continue;
    writeSign(box, " ");
    placed.boxes.set(box, "open");
  }
  refresh(placed);
}

function writeSign({ line, start }: Box, sign: string): void {
  line.raw = line.raw.slice(0, start + 1) + sign + line.raw.slice(line.raw.indexOf("]", start));
}

function insertBox(line: Line): Box {
  const column = boxColumn(line);
  line.raw = `${line.raw.slice(0, column)} [ ]${line.raw.slice(column)}`;
  line.text = `${line.text.slice(0, column)} [ ]${line.text.slice(column)}`;
  return { line, start: column + 1, end: column + 4, sign: "", isStarred: false };
}

/** The note ends the title's sentence, before any trailing spaces or comment. */
function writeNote({ entry, wrapped }: Placed, note: string): void {
  const line = wrapped.at(-1) ?? entry.line;
  const raw = withoutNote(line.raw);
  const column = raw.length - (line.text.length - line.text.trimEnd().length);
  line.raw = raw.slice(0, column) + note + raw.slice(column);
}

/** The lines of new tasks, written the way that `entry` is. */
export function linesLike(entry: Entry, tasks: NewTask[], isSpaced: boolean): string[] {
  const { line, box, head } = entry;
  const lead = isHeading(entry)
    ? `${"#".repeat(line.depth)}${/^\s*#+( +[-*])(?= )/.exec(line.text)?.[1] ?? ""} `
    : line.raw.slice(0, box?.start).replace(INVISIBLE, "");
  const isBoxFirst = box !== undefined && !/[\p{L}\p{N}]/u.test(isHeading(entry) ? line.text.slice(0, box.start) : "");

  return tasks.flatMap(({ id, title }) => {
    // With no label to copy, the id goes in the stamp, and the plan looks as it did.
    const label = head.label && head.written.replace(head.label, () => id);
    const words = inertLine(title).replace(/^[[(*_~\\:—–·-]/, "\\$&") || id;
    const parts = isBoxFirst ? ["[ ]", label, words] : [label, box && "[ ]", words];
    const first = lead + parts.filter(Boolean).join(" ") + addedStamp(label ? undefined : id);
    return [...(isSpaced || isHeading(entry) ? [""] : []), first, ...(box ? [] : ["", "- [ ] Complete this task"])];
  });
}
