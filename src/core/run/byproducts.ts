/** Tells the paths that were written as work from those that a check left behind. */
export type IsWork = (path: string) => boolean;
export const ALL_WORK: IsWork = () => true;
export const NO_WORK: IsWork = () => false;

type Changes = { path: string; status: "added" | "modified" | "deleted" }[];

/**
 * A file that a check creates, such as a coverage report, is nobody's work until an agent edits it.
 * Gives the list after these changes, or nothing if it is the same.
 */
export function updateByproducts(known: string[], changes: Changes, isWork: IsWork): string[] | undefined {
  const updated = new Set(known);
  for (const { path, status } of changes) {
    if (isWork(path) || status === "deleted") updated.delete(path);
    else if (status === "added") updated.add(path);
  }
  return updated.size === known.length && known.every((path) => updated.has(path)) ? undefined : [...updated];
}

/** The files that were there before, and that something other than work has changed. */
export function editedAmong(known: string[], changes: Changes, isWork: IsWork): string[] | undefined {
  const edited = changes.filter(({ path, status }) => status !== "added" && !isWork(path)).map(({ path }) => path);
  const paths = withoutByproducts(known, edited);
  return paths.length > 0 ? paths : undefined;
}

export function withoutByproducts(byproducts: string[], paths: string[]): string[] {
  const known = new Set(byproducts);
  return paths.filter((path) => !known.has(path));
}
