import { readHead } from "./markdown/head.ts";
import { BULLET, type Line, scanLines } from "./markdown/lines.ts";
import { boxOfItem } from "./markdown/marks.ts";
import { oneLine } from "./one-line.ts";

/** The titles in an agent's checklist: its outermost boxes, or if it drew none, its outermost list items. */
export function readChecklist(reply: string): string[] {
  // Agents often put the list itself in a fence.
  const lines = scanLines(reply.replace(/^[ \t]*(```|~~~).*$/gm, ""), () => {});
  const boxes = lines.filter((line) => boxOfItem(line));
  const items = boxes.length > 0 ? boxes : lines.filter(({ kind }) => kind === "item");
  const outermost = items.reduce((least, { indent }) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return items
    .filter(({ indent }) => indent < outermost + 2)
    .map(titleOf)
    .filter(Boolean);
}

function titleOf(line: Line): string {
  const box = boxOfItem(line);
  const text = box ? line.text.slice(box.end) : line.text.replace(BULLET, "");
  const head = readHead(text, "any");
  return oneLine((/^\d/.test(head.label ?? "") ? head : readHead(text, "certain")).title);
}
