import type { FileChange, Suspicion } from "../../core/changes.ts";
import { isLockFile } from "../../core/file-kinds.ts";
import { globMatcher } from "../globs.ts";
import { isGenerated } from "./languages.ts";
import { some, Tally } from "./tally.ts";

const MANY_FILES = 5;
const MANY_LINES = 200;

/** Much is gone from files that the task does not name, and did not turn up in another file. */
export function massDeletion(changes: FileChange[], expected: string[]): Suspicion[] {
  const isExpected = globMatcher(expected);
  const lines = (text = "") =>
    text
      .split("\n")
      .map((line) => line.replace(/[\s"',;]/g, ""))
      .filter(Boolean);
  const written = changes.filter(({ path }) => !isGenerated(path) && !isLockFile(path));
  const kept = new Tally(written.flatMap(({ after }) => lines(after)));
  const losses = written.flatMap(({ path, oldPath = path, status, before, after }) => {
    const old = lines(before);
    const lost = old.filter((line) => !kept.take(line)).length;
    const gutted =
      status === "deleted" || (after !== undefined && lines(after).join("").length * 4 < old.join("").length);
    const outside = !expected.includes(oldPath) && !isExpected(oldPath);
    return gutted && outside && lost * 2 >= old.length ? [{ path, lost }] : [];
  });
  const total = losses.reduce((sum, { lost }) => sum + lost, 0);
  if (losses.length < MANY_FILES && total < MANY_LINES) return [];
  const paths = losses.map(({ path }) => path);
  return [
    {
      kind: "mass-deletion",
      paths,
      detail: `${total} lines were deleted from files that the task does not name: ${some(paths)}.`,
    },
  ];
}

export function conflictMarkers(changes: FileChange[]): Suspicion[] {
  const count = (text = "") => Math.min(text.match(/^<{7} /gm)?.length ?? 0, text.match(/^>{7} /gm)?.length ?? 0);
  return changes
    .filter(({ path, before, after }) => !isGenerated(path) && count(after) > count(before))
    .map(({ path }) => ({
      kind: "conflict-markers",
      paths: [path],
      detail: `Merge conflict markers were left in ${path}.`,
    }));
}
