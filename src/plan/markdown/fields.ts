import type { Permission } from "../../core/plan.ts";
import type { Warn } from "../source.ts";
import { codeSpans, leadingCommands, scriptIn } from "./commands.ts";
import { BULLET, type Line } from "./lines.ts";

export interface Fields {
  verify: string[];
  files: string[];
  needs: string[];
  allow: Permission[];
}

const FIELD =
  /^[*_]{0,2}(verify|locations?|files?|depends(?: on)?|dependencies|allow)[*_]{0,2}(?: \([^)]{0,40}\))?[*_]{0,2} ?[:：](?:\*\*|[*_](?=\s))?/i;

const contentOf = ({ text }: Line) => text.replace(BULLET, "").trim();
const fieldAt = (line: Line) => (line.kind === "text" || line.kind === "item" ? FIELD.exec(contentOf(line)) : null);

export const isField = (line: Line): boolean => fieldAt(line) !== null;

export function readFields(body: Line[], warn: Warn): Fields {
  const fields = body.flatMap((line, row) => {
    const found = fieldAt(line);
    if (!found) return [];
    const first = contentOf(line).slice(found[0].length).trim();
    const more = continuation(body, row, first === "");
    const values = [first, ...more.filter(({ kind }) => kind === "text" || kind === "item").map(contentOf)];
    return { name: found[1]?.toLowerCase() ?? "", line, more, values };
  });
  const gather = <T>(name: RegExp, read: (field: (typeof fields)[number]) => T[]) => [
    ...new Set(fields.filter((field) => name.test(field.name)).flatMap(read)),
  ];
  return {
    verify: gather(/^verify/, ({ line, values, more }) => {
      const commands = [...values.flatMap(leadingCommands), ...scriptIn(more)];
      if (commands.length === 0)
        warn(line.number, "This Verify: line is not run. Start it with a command in backticks.");
      return commands;
    }),
    files: gather(/^(?:file|location)/, ({ values }) => values.flatMap(pathsIn)),
    needs: gather(/^depend/, ({ values }) => values.flatMap(namesIn)),
    allow: gather<Permission>(/^allow/, ({ line, values }) => {
      // A permission is taken only from the bare words: "Allow: no changes to tests" grants nothing.
      const words =
        values
          .join(" ")
          .toLowerCase()
          .split(/\s[-—–(]/)[0]
          ?.match(/\p{L}+/gu) ?? [];
      const allowed = words.filter((word) => word === "tests" || word === "checks");
      if (allowed.length > 0 && words.every((word) => /^(?:tests|checks|and)$/.test(word))) return allowed;
      warn(line.number, 'This Allow: line grants nothing. It takes "tests", "checks" or both.');
      return [];
    }),
  };
}

/** A value may wrap after a comma, or be a list or a fence below its name. */
function continuation(body: Line[], row: number, isEmpty: boolean): Line[] {
  const field = body[row] as Line;
  const more: Line[] = [];
  for (let next = row + 1; next < body.length; next++) {
    const line = body[next] as Line;
    if (line.kind === "blank" && isEmpty && more.length === 0) continue;
    const isListed = line.kind === "item" && (field.kind === "text" || line.indent > field.indent);
    const isFenced = line.kind === "fence" || line.kind === "code";
    const wraps = line.kind === "text" && (more.at(-1) ?? field).text.trimEnd().endsWith(",");
    const isBelow = line.kind === "text" && line.indent > field.indent;
    if (isField(line) || /^\[.\]/.test(contentOf(line).slice(0, isListed ? 3 : 0))) break;
    if (!wraps && !(isEmpty && (isListed || isFenced || isBelow))) break;
    more.push(line);
  }
  return more;
}

/** The paths in a list of them, without their line numbers. */
export function pathsIn(text: string): string[] {
  const plain = text.replace(/\[[^[\]]{0,200}\]\(([^()\s]{1,300})\)/g, "`$1`");
  const quoted = codeSpans(plain).filter((span) => !/[\s()]/.test(span) || span.includes("/"));
  const words = plain
    .replace(/`[^`]*`/g, " ")
    .split(/[\s,;]+/)
    .filter((word) => word.length < 300);
  const bare = words
    .map((word) => word.replace(/^[("']|[)"'.:]+$/g, ""))
    .filter((word) => /\/$|[\w*]\.[a-z]\w*(?::[\d-]+)?$/.test(word) && word !== "e.g" && word !== "i.e");
  return [...quoted, ...bare]
    .map((path) => path.replace(/(?::|#L)\d[\dL,:-]{0,40}$/, "").replace(/^\.\//, ""))
    .filter((path) => path.length > 1 && !path.includes("://"));
}

/** The words that may be ids. A range is kept as one word, "T003-T005". */
export function namesIn(text: string): string[] {
  if (/^\W*(?:none|nothing|n\/a)\b/i.test(text)) return [];
  const joined = text
    .replace(/\([^()]*\)/g, " ")
    .replace(/\b(?:phase|story|requirement|version)s? \S+/gi, " ")
    .replace(/(?<=\d[a-z]?)(?: ?– ?|\.\.| through | to )(?=[A-Z]*\d)/g, "-");
  return joined.match(/[\p{L}\p{N}#]+(?:[.-][\p{L}\p{N}#]+){0,8}/gu) ?? [];
}
