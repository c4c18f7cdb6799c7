import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const SOLUTIONS = ".claude/solutions";
const MAX_BYTES = 200_000;
const COMMON = new Set(
  "error errors failed failure fails test tests expected actual line file with from that this when because check exit code true false".split(
    " ",
  ),
);

export interface Solution {
  path: string;
  text: string;
}

/** The documents that share the most telling words with `query`. A word that few of them hold tells more. */
export function findSolutions(root: string, query: string, most = 3): Solution[] {
  const wanted = [...wordsOf(query)];
  const documents = readSolutions(root).map((solution) => {
    const words = wordsOf(`${solution.path} ${solution.text}`);
    return { solution, shared: wanted.filter((word) => words.has(word)) };
  });
  const holders = new Map<string, number>();
  for (const word of documents.flatMap(({ shared }) => shared)) holders.set(word, (holders.get(word) ?? 0) + 1);
  const score = (shared: string[]) => shared.reduce((sum, word) => sum + 1 / (holders.get(word) ?? 1), 0);
  return documents
    .filter(({ shared }) => shared.length > 0)
    .sort((one, other) => score(other.shared) - score(one.shared))
    .slice(0, most)
    .map(({ solution }) => solution);
}

function readSolutions(root: string): Solution[] {
  if (!existsSync(join(root, SOLUTIONS))) return [];
  return readdirSync(join(root, SOLUTIONS), { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => join(SOLUTIONS, name))
    .filter((path) => {
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      return path.endsWith(".md") && stats?.isFile() && stats.size <= MAX_BYTES;
    })
    .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));
}

const wordsOf = (text: string) =>
  new Set((text.toLowerCase().match(/\p{L}[\p{L}\d_]{3,}/gu) ?? []).filter((word) => !COMMON.has(word)));
