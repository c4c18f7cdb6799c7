import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** What a confined program may do with a path and all that is under it. A path that no rule covers is `read`. */
export interface PathRule {
  path: string;
  mode: "write" | "read" | "hide";
}

/** How one operating system confines a program. */
export interface Backend {
  name: string;
  program: string;
  /** What goes before the confined command. `rules` come from `inOrder`. */
  args(rules: readonly PathRule[]): string[];
  /** What to do when it cannot start. `error` is what it printed, or nothing if it is not installed. */
  fixes(error?: string): string[];
}

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(join(folder, "/"));

/** With links resolved as far as the path exists, since the kernel judges the real path. */
export const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));

/** Outer paths first, so that the deepest rule decides. Of two rules for one path, the later stays. */
export function inOrder(rules: readonly PathRule[]): PathRule[] {
  const modes = new Map(rules.map(({ path, mode }) => [realPathOf(path), mode]));
  return [...modes].map(([path, mode]) => ({ path, mode })).sort((one, other) => one.path.length - other.path.length);
}

export const modeOf = (ordered: readonly PathRule[], path: string): PathRule["mode"] =>
  ordered.findLast((rule) => isWithin(path, rule.path))?.mode ?? "read";
