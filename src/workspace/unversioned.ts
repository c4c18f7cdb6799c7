import { cpSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Caveat } from "../core/caveats.ts";
import { isBuildOutput } from "../core/file-kinds.ts";
import { readInventory } from "./ignored-files.ts";
import { listIgnored } from "./ignored-listing.ts";
import { copyGitFolders } from "./nested.ts";
import { makePrivateFolder, readBytes } from "./private-copies.ts";
import { keptFolderOf, type Store } from "./store.ts";

/**
 * A job's work lands as a tree, which holds neither the ignored files that it wrote nor the `.git` of a repository that
 * it made. Those go to the checkout, and never replace a file there.
 */
export function handOver(store: Store, ignored: string[]): Caveat[] {
  const { checkout, repository } = store;
  if (!checkout) return [];
  copyGitFolders(store, checkout.dir);
  const { files } = readInventory(checkout);
  return ignored.flatMap((path): Caveat[] => {
    if (files.get(path)?.isOutput || isSameIn(repository.root, checkout.root, path)) return [];
    const isTaken = existsSync(join(checkout.root, path));
    const aside = join(keptFolderOf(store), `${basename(repository.root)}-${Date.now()}`);
    if (isTaken) makePrivateFolder(aside);
    cpSync(join(repository.root, path), join(isTaken ? aside : checkout.root, path), { verbatimSymlinks: true });
    const text = `A job wrote the ignored file ${path}. Yours is unchanged, and the job's is ${join(aside, path)}`;
    return isTaken ? [{ kind: "ignored", text }] : [];
  });
}

/** Before a worktree is removed: copies its ignored files, but for build output and what the checkout has too. */
export function keepIgnored(store: Store, checkout: string): void {
  const { root } = store.repository;
  const aside = join(keptFolderOf(store), `${basename(root)}-${Date.now()}`);
  for (const { path } of listIgnored(store).filter((file) => !isBuildOutput(file))) {
    if (isSameIn(root, checkout, path)) continue;
    makePrivateFolder(aside);
    cpSync(join(root, path), join(aside, path), { verbatimSymlinks: true });
  }
}

function isSameIn(one: string, other: string, path: string): boolean {
  const theirs = readBytes(join(other, path));
  return theirs !== undefined && readBytes(join(one, path))?.equals(theirs) === true;
}
