import { type Entry, entryAt, isHeading, isSubtask } from "./entry.ts";
import { isField } from "./fields.ts";
import { readHead, type Trust } from "./head.ts";
import type { Line } from "./lines.ts";
import { boxOfItem } from "./marks.ts";
import { isNamedPhase, openSection, roleOf, type Section, wholeFile } from "./sections.ts";

export interface Outline {
  title?: Section;
  /** In file order, children included. */
  entries: Entry[];
  /** The lines that belong to no entry. */
  prose: { line: Line; section: Section }[];
}

/** Deeper boxes are steps, which keeps the cost of a line bounded. */
const MAX_DEPTH = 8;
const RANGE = /^[\s#*[]*(T\d+)(?: ?[-–—,&/~] ?|\.{2,3}| (?:to|through|and) )T?\d/;

/** Sorts every line under the entry or the section that it belongs to. */
export function readOutline(lines: Line[]): Outline {
  const outline: Outline = { entries: [], prose: [] };
  const trust = trustIn(lines);
  const titleLine = titleIn(lines);
  const latest = new Map<string, Entry>();
  let section = wholeFile();
  let caption: Section | undefined;
  let open: Entry[] = [];

  for (const line of lines) {
    if (line.kind === "heading") {
      section = openSection(line, section, line === titleLine);
      caption = undefined;
    }
    if (line === titleLine) outline.title = section;
    open = open.filter((entry) => holds(entry, line));
    if (open.length === 0 && line.kind === "text") caption = captionAt(line, section, caption);

    const outer = open.at(-1);
    const entry = line === titleLine || headsRange(line, lines) ? undefined : entryAt(line, caption ?? section, trust);
    if (entry && (!outer || (open.length < MAX_DEPTH && isSubtask(entry, outer)))) {
      entry.parent = line.added ? undefined : (parentByNumber(entry, latest) ?? outer);
      entry.parent?.children.push(entry);
      // A task may well be called "Verify the acceptance criteria".
      if (isHeading(entry)) section.role = "tasks";
      if (entry.head.label) latest.set(entry.head.label, entry);
      outline.entries.push(entry);
      open.push(entry);
    } else if (outer) {
      outer.body.push(line);
      if (entry?.box) outer.steps.push(entry.box);
    } else outline.prose.push({ line, section });

    if (line.kind === "blank" || line.kind === "rule") continue;
    for (const each of open) each.last = line;
    for (let above = open.at(-1)?.parent; above; above = above.parent) above.last = line;
  }
  return outline;
}

/** "T028-T031: Models" above those tasks is only a heading. With none of them below it, it is the task. */
function headsRange(line: Line, lines: Line[]): boolean {
  const [, first] = (line.kind === "heading" && RANGE.exec(line.text.slice(0, 100))) || [];
  if (!first) return false;
  for (let row = line.number; row < lines.length; row++) {
    const below = lines[row] as Line;
    const label = entryAt(below, wholeFile(), "certain")?.head.label;
    if (label || below.kind === "heading") return below.kind === "heading" ? label === first : Boolean(label);
  }
  return false;
}

function holds(entry: Entry, line: Line): boolean {
  if (isHeading(entry)) return line.kind !== "heading" || line.depth > entry.line.depth;
  if (line.kind === "blank" || line.kind === "hidden") return true;
  if (line.kind === "heading") return false;
  if (line.kind === "item" || boxOfItem(line)) {
    if (line.indent >= entry.line.indent + 2) return true;
  } else if (line.indent > entry.line.indent) return true;
  // People do not always indent a field, or the rest of a sentence.
  const isAdjacent = line.number === entry.last.number + 1 && line.indent === entry.line.indent;
  return (
    isAdjacent && line.kind !== "code" && (isField(line) || (line.kind === "text" && /^\s*\p{Ll}/u.test(line.text)))
  );
}

/** Kiro's children are not always indented, and `Task 10` may stand over `Task 10a` at the same level. */
function parentByNumber(entry: Entry, latest: Map<string, Entry>): Entry | undefined {
  const pattern = isHeading(entry) ? /^(\d[\d.]*?)(?:\.\d+|[a-z])$/ : /^(\d[\d.]*)\.\d+[a-z]?$/;
  const parent = latest.get(pattern.exec(entry.head.label ?? "")?.[1] ?? "");
  if (!parent || parent.line.added) return undefined;
  if (isHeading(parent)) return isHeading(entry) && !parent.box && parent.steps.length === 0 ? parent : undefined;
  return parent.section === entry.section ? parent : undefined;
}

/** A line such as "**Acceptance criteria:**" heads the boxes below it, up to the next such line. */
function captionAt(line: Line, section: Section, current: Section | undefined): Section | undefined {
  const [, bold, plain] = /^(?:\*\*([^*]{1,60})\*\*:?|([^*:[]{1,40}):)$/.exec(line.text.trim()) ?? [];
  const title = bold ?? plain;
  if (title === undefined) return current;
  const role = roleOf(title);
  return role ? { ...section, role } : undefined;
}

function trustIn(lines: Line[]): Trust {
  const boxes = lines.flatMap((line) => {
    const box = line.added ? undefined : boxOfItem(line);
    return box ? { indent: line.indent, label: readHead(line.text.slice(box.end), "any").label } : [];
  });
  const labelled = boxes.filter(({ label }) => label);
  const indents = new Set(labelled.map(({ indent }) => indent));
  // Steps and closing checklists have no ids in any plan, so they are not counted against them.
  const stretch = boxes.slice(0, boxes.findLastIndex(({ label }) => label) + 1);
  const isMost = labelled.length * 2 > stretch.filter(({ indent }) => indents.has(indent)).length;
  const startsSeries = /^\D*0*[01](?:\.[01])*$/.test(boxes[0]?.label ?? "");
  return isMost && (labelled.length > 2 || labelled.length === boxes.length || startsSeries) ? "any" : "certain";
}

/** The first heading, if it is of level 1 and not the first of several phases or tasks at that level. */
function titleIn(lines: Line[]): Line | undefined {
  const [first, ...others] = lines.filter(({ kind }) => kind === "heading");
  if (first?.depth !== 1) return undefined;
  const isWork = (line: Line) => isNamedPhase(line.text) || entryAt(line, wholeFile(), "any") !== undefined;
  return isWork(first) && others.some((line) => line.depth === 1 && isWork(line)) ? undefined : first;
}
