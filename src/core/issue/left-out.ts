import type { Status } from "../run/status.ts";

/**
 * pawl commits no path of a person's. What was uncommitted before the work began, and no task touched, is theirs alone.
 * `userPaths` has their uncommitted paths each time that the tree was read, and `dirty` all that is uncommitted now.
 */
export function pathsLeftOut(
  { withheld, leftOut }: Pick<Status, "withheld" | "leftOut">,
  [before = [], ...later]: string[][],
  dirty: string[],
): string[] {
  const suspects = new Set([...withheld, ...later.flat().filter((path) => !before.includes(path))]);
  return [...dirty.filter((path) => suspects.has(path)), ...leftOut.map(({ path, why }) => `${path} (${why})`)];
}
