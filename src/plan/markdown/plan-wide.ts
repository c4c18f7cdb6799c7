import type { Acceptance } from "../../core/plan.ts";
import { codeSpans, leadingCommands, scriptIn, soleCommand } from "./commands.ts";
import { BULLET, type Line } from "./lines.ts";
import type { Box, MarkReader } from "./marks.ts";
import type { Outline } from "./outline.ts";
import type { Selection } from "./select.ts";
import { titleOf } from "./task.ts";

/** The steps of a group are among them, because no task would ever tick those. */
export function acceptanceOf({ conditions, groups }: Selection, markOf: MarkReader): Acceptance[] {
  const written = (box: Box) => ({ box, text: box.line.text.slice(box.end).trim() });
  const own = conditions.flatMap((entry) => {
    if (!entry.box) return [];
    return entry.head.label ? written(entry.box) : { box: entry.box, text: titleOf(entry) };
  });
  return [...own, ...[...conditions, ...groups].flatMap(({ steps }) => steps.map(written))]
    .filter(({ box, text }) => markOf(box, text) === "open")
    .map(({ box, text }) => ({ text, line: box.line.number, command: soleCommand(text) }))
    .sort((one, other) => one.line - other.line);
}

export function validationOf({ prose }: Outline): string[] {
  const lines = prose
    .filter(({ section }) => /^(?:validation|verification) commands?:?$/i.test(section.title))
    .map(({ line }) => line);
  const listed = lines
    .filter(({ kind }) => kind === "item" || kind === "text")
    .flatMap(({ text }) => leadingCommands(text.replace(BULLET, "").replace(/^[\w* ]{1,30}:\**\s/, "")));
  return [...new Set([...listed, ...scriptIn(lines)])];
}

export function branchOf(preamble: Line[]): string | undefined {
  for (const { text, kind } of preamble) {
    const value = /^[\s>*-]{0,10}(?:feature )?branch(?: name)?\**:\**(.*)/i.exec(text)?.[1]?.trim() ?? "";
    const name = value.startsWith("`") ? codeSpans(value)[0] : value.split(/\s[|(—]/)[0];
    if (kind !== "code" && name && /^[\p{L}\p{N}][\p{L}\p{N}_./-]*$/u.test(name)) return name;
  }
  return undefined;
}
