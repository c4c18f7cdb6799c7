import { isField } from "./markdown/fields.ts";
import { readHead } from "./markdown/head.ts";
import { BULLET, type Line, scanLines } from "./markdown/lines.ts";
import { boxOfItem } from "./markdown/marks.ts";
import { oneLine } from "./one-line.ts";

const MAX_WRAPS = 5;

/** The titles in an agent's checklist: its outermost boxes, or if it drew none, its outermost list items. */
export function readChecklist(reply: string): string[] {
  // Agents often put the list itself in a fence.
  const lines = scanLines(reply.replace(/^[ \t]*(```|~~~).*$/gm, ""), () => {});
  const boxes = lines.filter((line) => boxOfItem(line));
  const items = boxes.length > 0 ? boxes : lines.filter(({ kind }) => kind === "item");
  const outermost = items.reduce((least, { indent }) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return items
    .filter(({ indent }) => indent < outermost + 2)
    .map((item) => oneLine([titleOf(item), ...wrapsOf(item, lines)].join(" ")))
    .filter(Boolean);
}

/** The ids that the agent made up are dropped, because pawl gives its own. */
function titleOf(line: Line): string {
  const box = boxOfItem(line);
  const text = box ? line.text.slice(box.end) : line.text.replace(BULLET, "");
  return readHead(text, /^\s*\d+[.)]\s/.test(text) ? "any" : "certain").title;
}

function wrapsOf(item: Line, lines: Line[]): string[] {
  const below = lines.slice(item.number, item.number + MAX_WRAPS);
  const end = below.findIndex((line) => line.kind !== "text" || line.indent <= item.indent || isField(line));
  return below.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
}
