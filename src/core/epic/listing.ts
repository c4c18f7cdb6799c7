import { PawlError } from "../errors.ts";
import type { Graph } from "./graph.ts";

/** By its link, with the path that comes before `issues`; or as `#N`, with or without a repository before it. */
const REFERENCE =
  /(?<![\w&/.-])(?:https?:\/\/[^\s/]{1,200}((?:\/[^\s/()]{1,100}){2,24}?)\/(?:-\/)?(?:issues|work_items)\/|((?:[\w.-]{1,100}\/){1,21}[\w.-]{1,100})?#)([1-9]\d{0,14})(?!\w)/g;
/** Once each reference is a bare `#N`: the phrase, and the list that follows it. */
const DEPENDS =
  /(?<!(?:not|n't|no longer) )\b(?:depends on|depend on|blocked by)[*_:\s]{0,12}((?:#\d+(?: ?\([^()\n#]{0,80}\))?(?:[\s,&*_+-]|and\b){0,12})+)/gi;
/** The phrase at the end of a line or as a heading, and the bullets under it. */
const DEPENDS_LIST = /\b(?:depends on|blocked by)[*_: \t]{0,12}\n{1,3}((?:[ \t]{0,8}[-*+] .*\n?)+)/gi;
/** A fence or a comment that is never closed runs to the end. */
const HIDDEN = /^[ \t]*(```|~~~).*?(?:^[ \t]*\1|(?!.))|<!--.*?(?:-->|(?!.))|`[^`\n]*`/gms;
const TASK = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]\][ \t]+(.*)/;
const RULE = /^[ \t|:]*-[ \t|:-]*$/;
/** Stands for a reference to another repository, which no issue here can have as its number. */
const FOREIGN = 0;

/** What a text says with "depends on #N" or "blocked by #N". `source` names the text in errors. */
export function dependenciesIn(text: string, repo: string, source: string): number[] {
  const plain = prose(text, repo);
  const listed = [...plain.matchAll(DEPENDS_LIST)]
    .flatMap(([, items = ""]) => items.split("\n"))
    .flatMap((item) => numbersIn(item)[0] ?? []);
  return allLocal([...dependsClauses(plain), ...listed], source);
}

/** The stories in a text's task lists and tables, each with the dependencies given beside it. */
export function storiesIn(text: string, repo: string, source: string): Graph {
  const lines = prose(text, repo).split("\n");
  const graph: Graph = {};
  for (const [story, deps] of [...lines.flatMap(taskItem), ...tables(lines).flatMap(tableRows)]) {
    allLocal([story, ...deps], source);
    graph[story] = [...new Set([...(graph[story] ?? []), ...deps])];
  }
  return graph;
}

type Listed = [story: number, deps: number[]];

/** Without code and hidden comments, and with every way to name an issue turned into `#N`. */
function prose(text: string, repo: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(HIDDEN, "")
    .replace(REFERENCE, (_, linked, prefixed = repo, number) => {
      // A server may be under a path of its own.
      if (linked) return `#${linked.toLowerCase().endsWith(`/${repo.toLowerCase()}`) ? number : FOREIGN}`;
      if (prefixed.toLowerCase() === repo.toLowerCase()) return `#${number}`;
      // Where there are no subgroups, a longer path is a file's.
      return depthOf(prefixed) > 2 && depthOf(repo) <= 2 ? prefixed : `#${FOREIGN}`;
    })
    .replace(/\[[^[\]\n]*\]\((#\d+)\)/g, "$1");
}

const depthOf = (path: string) => path.split("/").length;

const numbersIn = (text: string) =>
  [...text.matchAll(/(?<![\w&])#(\d{1,15})(?!\w)/g)].map(([, digits]) => Number(digits));

const dependsClauses = (text: string) => [...text.matchAll(DEPENDS)].flatMap(([, list = ""]) => numbersIn(list));

function allLocal(issues: number[], source: string): number[] {
  if (!issues.includes(FOREIGN)) return [...new Set(issues)];
  throw new PawlError(
    "usage",
    `${source} names an issue of another repository as a story or a dependency.`,
    "An epic stays within one repository. Move that reference out of the list.",
  );
}

/** An item that only mentions an issue in mid-sentence, as an acceptance box may, is no story. */
function taskItem(line: string): Listed[] {
  const item = TASK.exec(line)?.[1] ?? "";
  const words = item.replace(DEPENDS, "").match(/#\d+|[\p{L}\p{N}]+/gu) ?? [];
  const [story] = numbersIn(`${words[0]} ${words.at(-1)}`);
  return story === undefined ? [] : [[story, dependsClauses(item)]];
}

/** Each table as rows of cells, with the heading first. */
function tables(lines: string[]): string[][][] {
  const cells = (line: string) =>
    line
      .trim()
      .replace(/^\|/, "")
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim());
  const found: string[][][] = [];
  let rows: string[][] | undefined;
  lines.forEach((line, index) => {
    if (!line.includes("|")) rows = undefined;
    else if (rows) rows.push(cells(line));
    else if (RULE.test(line)) {
      rows = [cells(lines[index - 1] ?? "")];
      found.push(rows);
    }
  });
  return found;
}

function tableRows([heading = [], ...rows]: string[][]): Listed[] {
  const needs = heading.findIndex((cell) => /depend|\bdeps\b|blocked by|\bafter\b|\brequires\b/i.test(cell));
  const holdsIssues = (column: number) =>
    column !== needs && rows.some((row) => numbersIn(row[column] ?? "").length > 0);
  const columns = [/\bissue/i, /\bstor(y|ies)\b|\btask|\bticket/i, /^\W*(#|id)\W*$/i];
  const issues = columns
    .map((title) => heading.findIndex((cell, column) => title.test(cell) && holdsIssues(column)))
    .find((column) => column >= 0);
  if (issues === undefined) return [];
  const storyOf = (row: string[]) => numbersIn(row[issues] ?? "")[0];
  const byFirstCell = new Map(rows.map((row) => [row[0], storyOf(row)]));
  return rows.flatMap((row): Listed[] => {
    const story = storyOf(row);
    // A bare number is that of a row if the first column has it, and else that of an issue.
    const bare = (row[needs] ?? "").split(/[\s,;]+/).filter((word) => /^[1-9]\d{0,14}$/.test(word));
    const deps = [...numbersIn(row[needs] ?? ""), ...bare.map((word) => byFirstCell.get(word) ?? Number(word))];
    return story === undefined ? [] : [[story, deps]];
  });
}
