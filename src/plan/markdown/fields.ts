import { readPageWords, writePageLine } from "../../core/page.ts";
import type { Permission } from "../../core/plan.ts";
import type { Warn } from "../source.ts";
import { codeSpans, leadingCommands, scriptIn } from "./commands.ts";
import { BULLET, type Line } from "./lines.ts";

export interface Fields {
  verify: string[];
  proseVerify: string[];
  files: string[];
  needs: string[];
  allow: Permission[];
}

const FIELD =
  /^[*_]{0,2}(verify|page|locations?|files?|depends(?: on)?|dependencies|allow)[*_]{0,2}(?: \([^)]{0,40}\))?[*_]{0,2} ?[:：](?:\*\*|[*_](?=\s))?/i;
const PERMISSIONS: Permission[] = ["tests", "checks"];
const BARE_PATH = /\/$|\.[a-z]\w*(?::[\d-]+)?$|(?:^|\/)[A-Z][a-z]+file$/;

const contentOf = ({ text }: Line) => text.replace(BULLET, "").trim();

function fieldAt(line: Line): RegExpExecArray | null {
  const found = line.kind === "text" || line.kind === "item" ? FIELD.exec(contentOf(line)) : null;
  // "Page: Checkout" is prose.
  const isProse = found?.[1]?.toLowerCase() === "page" && !readPageWords(contentOf(line).slice(found[0].length).trim());
  return isProse ? null : found;
}

export const isField = (line: Line): boolean => fieldAt(line) !== null;

export function readFields(body: Line[], warn: Warn): Fields {
  let taken = 0;
  const fields = body.flatMap((line, row) => {
    const found = line.number > taken && fieldAt(line);
    if (!found) return [];
    const first = contentOf(line).slice(found[0].length).trim();
    const more = continuation(body, row, first === "");
    taken = more.at(-1)?.number ?? taken;
    const values = [first, ...more.filter(({ kind }) => kind === "text" || kind === "item").map(contentOf)];
    return { name: found[1]?.toLowerCase() ?? "", line, more, values };
  });
  const gather = <T>(name: RegExp, read: (field: (typeof fields)[number]) => T[]) => [
    ...new Set(fields.filter((field) => name.test(field.name)).flatMap(read)),
  ];
  const commandsIn = ({ values, more }: (typeof fields)[number]) => [
    ...values.flatMap(leadingCommands),
    ...scriptIn(more),
  ];
  return {
    verify: gather(/^(?:verify|page)/, (field) =>
      field.name === "page" ? pageIn(field.values.join(" "), field.line, warn) : commandsIn(field),
    ),
    proseVerify: gather(/^verify/, (field) => {
      if (commandsIn(field).length > 0) return [];
      warn(field.line.number, "This Verify: line is not run. Start it with a command in backticks.");
      return [field.values.join(" ").trim()].filter(Boolean);
    }),
    files: gather(/^(?:file|location)/, ({ values }) => values.flatMap(pathsIn)),
    needs: gather(/^depend/, ({ values }) => values.flatMap(namesIn)),
    allow: gather(/^allow/, ({ line, values }) => {
      // A permission is taken only from the bare words: "Allow: no changes to tests" grants nothing.
      const [granted = ""] = values.join(" ").split(/\s[-—–(]/);
      const words: string[] = granted.toLowerCase().match(/\p{L}+/gu) ?? [];
      const allowed = PERMISSIONS.filter((permission) => words.includes(permission));
      if (allowed.length > 0 && words.every((word) => /^(?:tests|checks|and)$/.test(word))) return allowed;
      warn(line.number, 'This Allow: line grants nothing. It takes "tests", "checks" or both.');
      return [];
    }),
  };
}

function pageIn(words: string, line: Line, warn: Warn): string[] {
  const page = readPageWords(words);
  if (page?.rest) warn(line.number, `Only that ${page.path} opens is checked. For its text, write: shows "the text"`);
  return page ? [writePageLine(page)] : [];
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
    // In a list of files, "Verify: `a.sh`" is a file to look over, just as "Modify: `b.sh`" is one to change.
    const isFileItem = isEmpty && isListed && /file/i.test(field.text) && /^Verify: `\S+\.\w+`/.test(contentOf(line));
    if ((isField(line) && !isFileItem) || /^\[.\]/.test(contentOf(line).slice(0, isListed ? 3 : 0))) break;
    if (!wraps && !(isEmpty && (isListed || isFenced || isBelow))) break;
    more.push(line);
  }
  return more;
}

/** The paths in a list of them, without their line numbers. */
function pathsIn(text: string): string[] {
  const plain = text.replace(/\[[^[\]]{0,200}\]\(([^()\s]{1,300})\)/g, "`$1`");
  const quoted = codeSpans(plain).filter((span) => !/[\s()]/.test(span) || span.includes("/"));
  const bare = plain
    .replace(/`[^`]*`/g, " ")
    .split(/[\s,;]+/)
    .filter((word) => word.length < 300)
    .map((word) => word.replace(/^[("']|[)"'.:]+$/g, ""))
    .filter((word) => BARE_PATH.test(word) && word !== "e.g" && word !== "i.e");
  return [...quoted, ...bare]
    .map((path) => path.replace(/(?::|#L)\d[\dL,:-]{0,40}$/, "").replace(/^\.\//, ""))
    .filter((path) => path.length > 1 && !path.includes("://"));
}

/** Spec Kit names files in the title, where `User` and "Node.js" are not among them. */
export const pathsInSentence = (text: string): string[] =>
  pathsIn(text).filter((path) => /[./]/.test(path) && !/^[A-Z][a-z]+\.js$/.test(path));

/** "(depends on T003)" and "(after P1-T2)", but not "(after 2 seconds)". */
export function inlineNeeds(title: string): string[] {
  return [...title.matchAll(/\((depends(?: on)?|after|blocked by):? ([^()]*)\)/gi)].flatMap(
    ([, verb = "", text = ""]) => {
      const names = namesIn(text);
      return /^after/i.test(verb) && !names.every((name) => /\d|^(?:and|tasks?)$/i.test(name)) ? [] : names;
    },
  );
}

/** The words that may be ids. A range is kept as one word, "T003-T005". */
function namesIn(text: string): string[] {
  if (/^\W*(?:none|nothing|n\/a)\b|^\s*[-–—]\s*$/i.test(text)) return ["none"];
  const joined = text
    .replace(/\([^()]*\)/g, " ")
    .replace(/\b(?:phase|story|requirement|version)s? \S+/gi, " ")
    .replace(/(?<=\d[a-z]?)(?: ?– ?|\.\.| through | to )(?=[A-Z]*\d)/g, "-");
  return joined.match(/[\p{L}\p{N}#]+(?:[.-][\p{L}\p{N}#]+){0,8}/gu) ?? [];
}
