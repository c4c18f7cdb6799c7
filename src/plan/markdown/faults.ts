import { PawlError } from "../../core/errors.ts";
import { checkCount, type Warn } from "../source.ts";
import type { Line } from "./lines.ts";
import { boxlessPlaces, NoBoxesError } from "./no-boxes.ts";
import type { Outline } from "./outline.ts";
import type { Selection } from "./select.ts";

/** These can be counted before anything is read, so that an outsize plan is refused at once. */
export function refuseLong(text: string, path: string): void {
  const ending = /\r\n?|\n|$/g;
  for (let count = 1, start = 0; start < text.length && ending.test(text); start = ending.lastIndex) {
    checkCount(path, "lines", count++);
    checkCount(path, "characters in a line", ending.lastIndex - start);
  }
  const box = /\[[ xX]\] /g;
  for (let count = 1; box.test(text); count++) checkCount(path, "boxes", count);
}

/** Both sides of a conflict would be read as tasks, and finished work would be done again. */
export function refuseConflict(lines: Line[], path: string): void {
  const marker = lines.find(({ kind, text }) => kind === "text" && /^(?:<{7}|>{7}) /.test(text));
  if (!marker) return;
  const message = `${path}:${marker.number}: The plan holds a merge conflict.`;
  throw new PawlError("usage", message, "Keep one version of those lines, and remove the markers.");
}

export function refuseEmpty(outline: Outline, { tasks }: Selection, path: string): void {
  const [boxless] = boxlessPlaces(outline);
  if (boxless) throw new NoBoxesError(path, boxless.line.number);
  if (tasks.length > 0) return;
  const hidden = outline.prose.find(({ line }) => /\[[ xX]\] /.test(line.raw))?.line ?? outline.entries[0]?.line;
  const message = hidden
    ? `${path}:${hidden.number}: The plan has no tasks. A box in code, a comment, a quote, a table or an aside is not one.`
    : `${path}: The plan has no tasks.`;
  throw new PawlError("usage", message, 'Write each task on a line of its own, like "- [ ] Do this".');
}

/** An open box that will be neither worked on nor reported must not pass unnoticed. */
export function warnOfStrays({ asides }: Selection, lines: Line[], warn: Warn): void {
  for (const { box, line, section } of asides) {
    if (box?.sign !== "" || /^(?:legend|key)/i.test(section.title)) continue;
    warn(line.number, `A box under "${section.title}" is not a task.`);
  }
  for (const { kind, text, number } of lines) {
    if (kind !== "code" && /^\s*[-*+] \\\[ \\?\] /.test(text))
      warn(number, "An escaped box is not a task. Remove its backslashes.");
    if (kind === "text" && /^\s*>[\s>]*[-*+] \[ \]/.test(text)) warn(number, "A box in a quote is not a task.");
  }
}
