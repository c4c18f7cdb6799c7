import type { FileChange } from "../changes.ts";
import type { Finding } from "../replies.ts";

/** How far from a changed line a finding may be, and still be about that change. */
const NEAR_LINES = 10;

type Lines = [first: number, last: number];

/** A part of a file. With no `lines`, all of it. */
export interface FilePart {
  path: string;
  lines?: Lines[];
}

/** Where a change was made. Lines that were only removed leave no place, so then it is the whole file. */
export function editsIn(changes: readonly FileChange[]): FilePart[] {
  return changes.flatMap(({ path, oldPath, before, after, addedLines }): FilePart[] => {
    const [was, is] = [before, after].map((text) => text?.split("\n").length ?? 0);
    if (oldPath) return [{ path }, { path: oldPath }];
    if (addedLines.length === 0 || (is ?? 0) < (was ?? 0)) return [{ path }];
    const lines: Lines[] = [];
    for (const line of addedLines) {
      const open = lines.at(-1);
      if (open && line - NEAR_LINES <= open[1]) open[1] = line + NEAR_LINES;
      else lines.push([line - NEAR_LINES, line + NEAR_LINES]);
    }
    return [{ path, lines }];
  });
}

/**
 * The findings of a review that follows a repair. A blocker that is plainly about neither an earlier blocker nor a new
 * edit becomes a warning, or a reviewer who finds something else each time would never be satisfied.
 */
export function converge(
  findings: readonly Finding[],
  earlier: readonly Finding[],
  edits: readonly FilePart[],
): Finding[] {
  // An edit moves the lines below it, so in an edited file an earlier blocker may now be anywhere.
  const known = earlier
    .flatMap(({ location }) => partAt(location) ?? [])
    .map((part) => (edits.some(({ path }) => isSameFile(path, part.path)) ? { path: part.path } : part));
  const stands = ({ location, problem }: Finding) => {
    const part = partAt(location);
    const isRepeated = earlier.some((before) => before.problem === problem);
    return !part || isRepeated || [...known, ...edits].some((other) => overlap(part, other));
  };
  return findings.map((each) =>
    each.severity === "BLOCKER" && !stands(each) ? { ...each, severity: "WARNING" } : each,
  );
}

/** Nothing for a location that is prose, or that names several files. */
function partAt(location: string): FilePart | undefined {
  const [, path, first, last = first] =
    /^`?(?:\.\/)?([^\s:`,]+)(?::(\d+)(?:-(\d+)|:\d+)?)?`?$/.exec(location.trim()) ?? [];
  if (!path || (!first && !/\.\w+$/.test(path))) return undefined;
  return first ? { path, lines: [[Number(first), Number(last)]] } : { path };
}

/** Reviewers also give absolute paths, and bare names. */
const isSameFile = (one: string, other: string) => `/${one}`.endsWith(`/${other}`) || other.endsWith(`/${one}`);

function overlap(one: FilePart, other: FilePart): boolean {
  if (!isSameFile(one.path, other.path)) return false;
  const { lines } = other;
  if (!one.lines || !lines) return true;
  return one.lines.some(([first, last]) => lines.some(([from, to]) => first <= to && from <= last));
}
