import type { Mark } from "../../core/plan.ts";
import type { Warn } from "../source.ts";
import { BULLET, type Line } from "./lines.ts";

export interface Box {
  line: Line;
  /** The columns of the opening bracket, and of what follows the box. */
  start: number;
  end: number;
  sign: string;
  isStarred: boolean;
}

const WORDS: [Mark, RegExp][] = [
  ["open", /\b(?:in[ _-]progress|under ?way|partial|started|queued|pending|to ?do|wip|doing|not (?:done|started))/i],
  ["skipped", /\b(?:skip|defer|drop|cancel|reject|withdrawn|descoped|obsolete|won'?t|will not|n\/a)/i],
  ["blocked", /\b(?:block|failed|stuck)/i],
  ["done", /\b(?:done|complete|finished)/i],
];
const SIGNS: [Mark, RegExp][] = [
  ["open", /^$/],
  ["done", /^[xX✓✔✅☑]/u],
  ["skipped", /^⏭/u],
  ["blocked", /^!$/],
];
const BOX_WORDS = "BLOCKED|SKIPPED|DEFERRED|DROPPED|CANCELL?ED|DONE|COMPLETED?|PENDING|TODO|IN[ _]PROGRESS";
/** `[P]`, `[1]` and `[x](a link)` are not boxes. */
const BOX = new RegExp(
  `^(\\s*)\\[ ?([^\\]\\p{L}\\p{N}]{0,3}|\\p{Ll}|X|${BOX_WORDS}) ?\\](?![(:])(\\\\?\\*(?=\\s))?`,
  "u",
);
/** An upper-case word that stands apart from the sentence: "Fax it - SKIPPED", but not "Add a SKIPPED state". */
const ANNOTATION = /(?:^|[—–([*.]|\s-)\s?(SKIPPED|DEFERRED|DROPPED|CANCELL?ED|BLOCKED)(?=\s?(?:$|[-—–:()\]*.]))/;

export const meaningOf = (words: string): Mark | undefined => WORDS.find(([, pattern]) => pattern.test(words))?.[0];

export const annotationIn = (title: string): Mark | undefined => meaningOf(ANNOTATION.exec(title)?.[1] ?? "");

export function boxAt(line: Line, column: number): Box | undefined {
  const [found, space = "", sign = "", star] = BOX.exec(line.text.slice(column)) ?? [];
  if (found === undefined) return undefined;
  return { line, start: column + space.length, end: column + found.length, sign: sign.trim(), isStarred: !!star };
}

export function boxOfItem(line: Line): Box | undefined {
  if (line.kind === "text") return /^\s*\[[ xX]\]\s/.test(line.text) ? boxAt(line, 0) : undefined;
  return line.kind === "item" ? boxAt(line, BULLET.exec(line.text)?.[0].length ?? 0) : undefined;
}

/** What the plan itself says its marks mean, as in "`[~]` under way". */
export function readLegend(prose: Line[]): Map<string, Mark> {
  const legend = new Map<string, Mark>();
  for (const { text } of prose) {
    for (const [, sign = "", words = ""] of text.matchAll(/\[([^\s\]xXP]{1,2})\]([^[]{0,30})/gu)) {
      const mark = meaningOf(words);
      if (mark && !legend.has(sign)) legend.set(sign, mark);
    }
  }
  return legend;
}

export type MarkReader = (box: Box, title: string) => Mark;

/** `[-]` and `[~]` have no fixed meaning: a legend decides, else the dialect, else a word on the line. */
export function markReader(legend: Map<string, Mark>, dialect: string, warn: Warn): MarkReader {
  return ({ sign, line }, title) => {
    const known = SIGNS.find(([, pattern]) => pattern.test(sign))?.[0] ?? meaningOf(sign) ?? legend.get(sign);
    if (known) return known;
    if (dialect === "kiro" && (sign === "-" || sign === "~")) return "open";
    if (sign === "-") return annotationIn(title) ?? "skipped";
    if (sign === "~" && /\b(?:deferred|dropped|skipped|rejected|cancell?ed)\b/i.test(title)) return "skipped";
    warn(line.number, `The mark [${sign}] has no known meaning, and is read as open. Use [ ], [x], [-] or [!].`);
    return "open";
  };
}
