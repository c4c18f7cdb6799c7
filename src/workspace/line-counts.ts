import type { Tree } from "../core/changes.ts";
import type { LineCount } from "../core/file-diff.ts";
import type { Git } from "./git.ts";

const asLines = (lines: string[]) => ({ input: lines.map((line) => `${line}\n`).join("") });

/** The files that differ in each pair of trees, or nothing where git lacks one. Two runs of git, however many pairs. */
export async function lineCounts(git: Git, pairs: { from: Tree; to: Tree }[]): Promise<(LineCount[] | undefined)[]> {
  const trees = pairs.flatMap(({ from, to }) => [from, to]);
  const present = new Set((await git.text(["cat-file", "--batch-check=%(objectname)"], asLines(trees))).split("\n"));
  const keys = pairs.map(({ from, to }) => (present.has(from) && present.has(to) ? `${from} ${to}` : undefined));
  const { stdout } = await git.attempt(
    ["diff-tree", "--stdin", "-r", "-M", "--numstat", "--no-textconv"],
    asLines([...new Set(keys)].filter((key) => key !== undefined)),
  );

  // git repeats each pair of trees, and then gives a line for each file. A binary file has dashes for its counts.
  const counts = new Map<string | undefined, LineCount[]>();
  let files: LineCount[] = [];
  for (const line of stdout.toString().split("\n")) {
    const [added, removed, path] = line.split("\t");
    if (path !== undefined) files.push({ path, added: Number(added) || 0, removed: Number(removed) || 0 });
    else {
      files = [];
      counts.set(line, files);
    }
  }
  return keys.map((key) => counts.get(key));
}
