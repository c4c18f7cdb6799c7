import type { ObservedRun } from "../core/checks.ts";
import type { ErrorShape } from "../profiles/profile.ts";
import { RANKS } from "../profiles/profile.ts";
import { fingerprint } from "./fingerprint.ts";
import { shapesOf } from "./first-error.ts";

type Errors = NonNullable<ObservedRun["errors"]>;

const PLACE = /^[^\s:]+\.\w+(:\d+(:\d+)?|\(\d+,\d+\))(:(?!\d)\s*| )/.source;
const COMMON: ErrorShape[] = [
  // What most linters and `grep -n` print, and Prettier's list of files.
  { rank: "tool", start: new RegExp(`${PLACE}(?!(note|warning|info)\\b)\\S|^\\[warn\\] \\S+$|^In \\S+ line \\d+:$`) },
  { rank: "warning", start: new RegExp(`${PLACE}warning\\b|^\\s+\\d+:\\d+\\s+warning `) },
  // A bare list of files, as from `gofmt -l`.
  { rank: "summary", start: /^[\w./-]+\.[a-z]+$/ },
];
/** Past this, a check is excused whole or not at all. */
const MOST = 20_000;
const REMEMBERED = 2_000;

/** Reads output line by line for every error in it, so that a new one can be told from those that were there before. */
export function errorLister(clean: (text: string) => string) {
  const byRank = new Map<ErrorShape["rank"], string[][]>();
  let recent: string[] = [];
  return {
    read(line: string): void {
      const shapes = [...shapesOf(line, recent.at(-1)), ...COMMON.filter(({ start }) => start.test(line))];
      const [shape] = shapes.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
      const found = shape && (byRank.get(shape.rank) ?? []);
      if (shape && found && found.length <= MOST) {
        // The line before, or a heading further up, has the message or the file.
        const heading = shape.follows ? recent.at(-1) : shape.from && recent.findLast((each) => shape.from?.test(each));
        found.push(structuredClone(heading ? [heading, line] : [line]));
        byRank.set(shape.rank, found);
      }
      if (line !== "" && recent.push(line) > 2 * REMEMBERED) recent = recent.slice(-REMEMBERED);
    },

    /** Those of the best rank only: beside a compiler's errors, a line that looks like one is noise, and so is a warning. */
    list(): Errors {
      const found = RANKS.map((rank) => byRank.get(rank)).find(Boolean) ?? [];
      if (found.length > MOST) return [];
      return found.map((lines) => {
        const text = clean(lines.join("\n"));
        return { id: fingerprint("error", text.split("\n")), text };
      });
    },
  };
}
