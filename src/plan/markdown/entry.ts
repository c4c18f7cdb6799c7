import { type Head, isCertain, readAddedHead, readHead, type Trust } from "./head.ts";
import { HASHES, type Line } from "./lines.ts";
import { type Box, boxAt, boxOfItem } from "./marks.ts";
import { isNamedPhase, type Section } from "./sections.ts";

/** A box, or a heading with a task's id: a task, a group of tasks, or a condition. */
export interface Entry {
  line: Line;
  box?: Box;
  head: Head;
  section: Section;
  parent?: Entry;
  children: Entry[];
  /** The boxes within it that are not entries themselves. */
  steps: Box[];
  /** Its lines after the first, without those of its children. */
  body: Line[];
  /** Its last line, or its last child's. */
  last: Line;
  summary?: string;
}

export const isHeading = ({ line }: Entry): boolean => line.kind === "heading";

/** Where a heading has its box, or would have: after the id. */
const BEFORE_BOX = /^\s*#{0,6}\s*\**(?:(?:Task|Iteration) )?\S*[\dA-Z][\]`*:.)]*(?=\s|$)(?: \[P\])?/i;

export const boxColumn = ({ text }: Line): number =>
  (BEFORE_BOX.exec(text.slice(0, 100)) ?? HASHES.exec(text))?.[0].length ?? 0;

export function entryAt(line: Line, section: Section, trust: Trust): Entry | undefined {
  const found = line.kind === "heading" ? fromHeading(line) : fromItem(line, trust);
  return found && { box: found.box, head: found.head, line, section, children: [], steps: [], body: [], last: line };
}

const headOf = ({ added }: Line, text: string, trust: Trust) =>
  added ? readAddedHead(text, added.id) : readHead(text, trust);

function fromItem(line: Line, trust: Trust): Pick<Entry, "box" | "head"> | undefined {
  const box = boxOfItem(line);
  if (!box) return undefined;
  return { box, head: headOf(line, line.text.slice(box.end), trust) };
}

function fromHeading(line: Line): Pick<Entry, "box" | "head"> | undefined {
  const start = /^\s*#{0,6}(?: +[-*](?= ))?/.exec(line.text)?.[0].length ?? 0;
  const box = boxAt(line, start) ?? boxAt(line, boxColumn(line));
  const text = box ? line.text.slice(start, box.start).trimEnd() + line.text.slice(box.end) : line.text.slice(start);
  const head = headOf(line, text, "any");
  if (line.added) return { box, head };
  if (isNamedPhase(text.trim())) return undefined;
  const hasTaskId = isCertain(head.label ?? "") || /^\**(?:Task|TASK|Iteration) /.test(head.written);
  // "[BLOCKED] Imports" is a heading with a status, and its boxes are the tasks.
  return hasTaskId || (box && box.sign.length < 3) ? { box, head } : undefined;
}

/** Ids of one series look alike: P1-T1 and P2-T10b. */
export const shapeOf = (label: string): string =>
  label.replace(/(?:[a-z]+|(?<=\d)[A-Z])$/, "").replace(/\d[\d.]*/g, "9");

/** Whether a box that lies within an entry is a task of its own, and not one of that entry's steps. */
export function isSubtask(inner: Entry, outer: Entry): boolean {
  const [label, outerLabel] = [inner.head.label, outer.head.label];
  if (inner.line.added || isHeading(inner)) return true;
  if (!label || outer.line.added) return false;
  if (!outerLabel) return !/^\d+$/.test(label);
  if (label.startsWith(outerLabel)) return /^\D/.test(label.slice(outerLabel.length));
  return isCertain(label) && (isHeading(outer) ? !outer.box : shapeOf(label) === shapeOf(outerLabel));
}
