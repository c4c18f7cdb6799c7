import { readdirSync, rmSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { listOf } from "../core/caveats.ts";
import type { FileChange, Tree } from "../core/changes.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { inspector, isStorable } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Swapping {
  root: string;
  workspace: Workspace;
  /** What is on disk. */
  tree: Tree;
  keepAs: string;
  /** Called before the files on disk go from one tree to another. */
  onSwap?(from: Tree, to: Tree): Promise<void> | void;
  /** Told when a swap has overwritten an edit, and how to get that back. */
  onOverwrite?(text: string): void;
}

/** Puts other trees on disk, touching only the files in which they differ. */
export function swapper({ workspace, tree, keepAs, onSwap, onOverwrite, root }: Swapping, during: string) {
  let shown = tree;
  const between = async (one: Tree, other: Tree) => (await workspace.changedPaths(one, other)).map(({ path }) => path);

  /** A test may have made it as well as a person, so it is not merged unasked. */
  async function nameEdit(from: Tree, found: Tree, swapped: string[]): Promise<void> {
    const paths = (await between(from, found)).filter((path) => swapped.includes(path));
    if (paths.length === 0) return;
    const ref = await workspace.keep(keepAs, from);
    const redo = `git diff-tree --binary ${from} ${found} -- ${paths.map(shellWord).join(" ")} | git apply`;
    onOverwrite?.(
      `${listOf(paths)} changed during ${during}, and that was set aside on ${ref}. If the edit is yours: ${redo}`,
    );
  }

  return {
    async show(next: Tree): Promise<void> {
      if (next === shown) return;
      await onSwap?.(shown, next);
      const from = shown;
      shown = next;
      const found = await workspace.restore(from, next, keepAs);
      const swapped = await between(from, next);
      for (const path of swapped) forgetBytecode(join(root, path));
      if (found !== from) await nameEdit(from, found, swapped);
    },
  };
}

/** Files that git has come to ignore. They are still there, and no snapshot could give them back. */
export function goneOnlyFromGit(root: string, changes: Pick<FileChange, "path" | "oldPath" | "status">[]): Set<string> {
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
