import type { Warn } from "../source.ts";
import { addedAs, withoutStamps } from "./stamps.ts";

/**
 * Plans are scanned by line, and not parsed as CommonMark: authors nest fences of one length and indent
 * lists at will, which CommonMark reads against their intent, and its parsers are too slow for a large plan.
 */
export interface Line {
  /** From 1. */
  number: number;
  /** What the file holds. Edits change this, and nothing else. */
  raw: string;
  ending: string;
  /** What there is to read: comments are blanked, so that columns agree with `raw`. */
  text: string;
  kind: "blank" | "text" | "item" | "heading" | "rule" | "fence" | "code" | "hidden";
  /** In columns. Code has the indent of its fence. */
  indent: number;
  /** Of a heading. */
  depth: number;
  /** Set on a task that pawl added, with the id if the line shows none. */
  added?: { id?: string };
}

export const BULLET = /^\s*(?:[-*+•–]|\d{1,9}[.)])(?=\s|\[)/;
export const HASHES = /^\s*(#{1,6})(?=\s)/;
/** What a paste from a terminal or a web page leaves behind: escape sequences, controls and marks with no width. */
export const INVISIBLE =
  /(?!\t)\p{Cc}(?:\[m|\[[\d;]{1,30}[A-Za-z]|\]\d+;\P{Cc}{0,200}\p{Cc}\\?)?|[\u200b\u200e\u200f\u2028\u2029\ufeff]/gu;
const FENCE = /^\s*(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})(.*)$/s;

export const joinLines = (lines: Line[]): string => lines.map(({ raw, ending }) => raw + ending).join("");

export function scanLines(text: string, warn: Warn): Line[] {
  const parts = text.split(/(\r\n|\r|\n)/);
  const lines: Line[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const raw = parts[index] ?? "";
    const text = withoutStamps(raw)
      .replace(INVISIBLE, (found) => " ".repeat(found.length))
      .replace(/[\u00a0\u202f]/g, " ");
    const ending = parts[index + 1] ?? "";
    lines.push({
      number: lines.length + 1,
      raw,
      ending,
      text,
      kind: "blank",
      indent: 0,
      depth: 0,
      added: addedAs(raw),
    });
  }

  const closers = commentClosers(lines);
  let fencesWork = true;
  for (let row = hideFrontMatter(lines); row < lines.length; row++) {
    const line = lines[row] as Line;
    const opensFence: boolean = line.kind !== "hidden" && fencesWork && FENCE.test(line.text.slice(0, 500));
    const last = opensFence ? fenceEnd(lines, row, warn) : undefined;
    if (last === undefined) {
      if (opensFence)
        warn(line.number, "This code fence is never closed, so what follows is read as part of the plan.");
      fencesWork &&= !opensFence;
      blankComments(lines, row, closers);
      classify(line, lines[row - 1], lines[row - 2]);
      continue;
    }
    const indent = indentOf(line);
    for (const inside of lines.slice(row, last + 1)) Object.assign(inside, { kind: "code", indent });
    line.kind = (lines[last] as Line).kind = "fence";
    row = last;
  }
  return lines;
}

function indentOf({ raw }: Line): number {
  const [spaces = ""] = /^\s*/.exec(raw.slice(0, 200).replace(INVISIBLE, "")) ?? [];
  return [...spaces].reduce((width, space) => (space === "\t" ? width + 4 - (width % 4) : width + 1), 0);
}

function classify(line: Line, above?: Line, aboveThat?: Line): void {
  const text = line.text.trim();
  if (text === "") return;
  line.indent = indentOf(line);
  line.depth = line.indent < 4 ? (HASHES.exec(line.text)?.[1]?.length ?? 0) : 0;
  if (line.depth > 0) line.kind = "heading";
  else if (/^(?:-{3,}|={3,}|\*{3,}|_{3,}|\* \* \*|- - -)$/.test(text)) line.kind = "rule";
  else line.kind = BULLET.test(line.text) ? "item" : "text";

  const isUnderline = line.kind === "rule" && /^(?:---|===)/.test(text) && (aboveThat?.kind ?? "blank") === "blank";
  if (isUnderline && above?.kind === "text" && above.indent === 0 && /^[^*[]{0,100}[^.*]$/.test(above.text.trim())) {
    Object.assign(above, { kind: "heading", depth: text.startsWith("=") ? 1 : 2 });
  }
}

/** Gives the row at which the plan proper starts. A leading rule is not front matter. */
function hideFrontMatter(lines: Line[]): number {
  const isRule = (line?: Line) => line?.text.trim() === "---";
  if (!isRule(lines[0]) || !/^[\w-]+:/.test(lines[1]?.text ?? "")) return 0;
  const end = lines.findIndex((line, row) => row > 0 && isRule(line)) + 1;
  for (const line of lines.slice(0, end)) line.kind = "hidden";
  return end;
}

/** Within a fence, one with a language opens another, and a bare one closes the innermost. */
function fenceEnd(lines: Line[], first: number, warn: Warn): number | undefined {
  const fenceAt = (row: number) => FENCE.exec(lines[row]?.text.slice(0, 500) ?? "") ?? [];
  const [, opener = ""] = fenceAt(first);
  for (let row = first + 1, depth = 1; row < lines.length; row++) {
    const [, fence, language] = fenceAt(row);
    if (!fence?.startsWith(opener)) continue;
    if (language?.trim()) {
      depth++;
      warn(row + 1, `This code fence is read as lying inside the one on line ${first + 1}. Make that one longer.`);
    } else if (--depth === 0) return row;
  }
  return undefined;
}

/** For each row, the next one that could close a comment, and whether nothing but running text lies between. */
function commentClosers(lines: Line[]): ({ row: number; isNear: boolean } | undefined)[] {
  let next: { row: number; isNear: boolean } | undefined;
  const closers = lines.toReversed().map(({ text, number }) => {
    const closer = next;
    if (text.includes("-->")) next = { row: number - 1, isNear: true };
    if (next?.isNear && (text.trim() === "" || BULLET.test(text))) next = { row: next.row, isNear: false };
    return closer;
  });
  return closers.reverse();
}

function blankComments(lines: Line[], row: number, closers: ReturnType<typeof commentClosers>): void {
  const line = lines[row] as Line;
  if (!line.text.includes("<!--")) return;
  const start = line.text.length - line.text.trimStart().length;
  line.text = line.text.replace(/`[^`]*`|<!--.*?(-->|$)/g, (found, closing, column) => {
    if (found.startsWith("`")) return found;
    const closer = closers[row];
    if (!closing) {
      // One that opens in mid-line cannot outlast its paragraph.
      if (!closer || (column > start && !closer.isNear)) return found;
      for (const inside of lines.slice(row + 1, closer.row + 1)) {
        const end = inside.number - 1 === closer.row ? inside.text.indexOf("-->") + 3 : inside.text.length;
        Object.assign(inside, { kind: "hidden", text: " ".repeat(end) + inside.text.slice(end) });
      }
    }
    return " ".repeat(found.length);
  });
}
