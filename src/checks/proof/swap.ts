import { readdirSync, rmSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import type { FileChange, Tree } from "../../core/changes.ts";
import { inspector, isStorable } from "../../workspace/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface Swapping {
  root: string;
  workspace: Workspace;
  /** What is on disk: the files with the change. */
  tree: Tree;
  keepAs: string;
  /** Called before the files on disk go from one tree to another. */
  onSwap?(from: Tree, to: Tree): Promise<void> | void;
}

/** Puts other trees on disk, touching only the files in which they differ. */
export function swapper({ workspace, tree, keepAs, onSwap, root }: Swapping) {
  let shown = tree;
  return {
    async show(next: Tree): Promise<void> {
      if (next === shown) return;
      await onSwap?.(shown, next);
      const from = shown;
      shown = next;
      await workspace.restore(from, next, keepAs);
      for (const { path } of await workspace.changedPaths(from, next)) forgetBytecode(join(root, path));
    },
  };
}

/** Files that git has come to ignore. They are still there, and no snapshot could give them back. */
export function goneOnlyFromGit(root: string, changes: FileChange[]): Set<string> {
  const inspect = inspector(root);
  const gone = changes.flatMap(({ path, oldPath, status }) => (status === "deleted" ? path : (oldPath ?? [])));
  return new Set(gone.filter((path) => isStorable(inspect(path))));
}

/** Python trusts a `.pyc` whose source has the same size, and a time in the same second. */
export function forgetBytecode(file: string): void {
  const { dir, name, ext } = parse(file);
  const cache = join(dir, "__pycache__");
  if (ext !== ".py" || !statSync(cache, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const entry of readdirSync(cache)) if (entry.startsWith(`${name}.`)) rmSync(join(cache, entry), { force: true });
}
