import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { lockHolder } from "../system/lock.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { keep } from "./refs.ts";
import { commitAt, gitOf, type Repository } from "./repository.ts";
import { snapshot } from "./snapshot.ts";
import { openStore } from "./store.ts";
import { copySubmodules } from "./submodules.ts";
import { keepIgnored } from "./unversioned.ts";
import { addWorktree, copyIgnored, findWorktree, holdsRepository, removeWorktree } from "./worktrees.ts";

/** A worktree for a job, a whole plan or a story. */
export interface WorktreeSpec {
  path: string;
  /** HEAD starts here, detached. */
  commit: string;
  /** One that is already at `path` is used as it is. Otherwise it is moved aside. */
  reuse?: boolean;
  /** git writes no files, because `fill` writes them all. */
  empty?: boolean;
  /** Writes what git does not have, such as a plan that was never committed. */
  fill(worktree: Repository): Promise<void> | void;
  /** The ignored files to copy, as globs, and the root of the checkout that has them. */
  ignored: { from: string; globs: readonly string[] };
}

/** Makes a worktree ready for work. It is safe to repeat after a kill. */
export async function openWorktree(repo: Repository, env: Environment, spec: WorktreeSpec): Promise<Repository> {
  const { path, commit, reuse, empty, fill, ignored } = spec;
  const found = reuse ? findWorktree(repo, path) : undefined;
  const worktree =
    found ?? (await addWorktree(repo, env, path, ["--detach", ...(empty ? ["--no-checkout"] : []), commit]));
  if (!empty) await copySubmodules(ignored.from, worktree.root, env);
  await fill(worktree);
  await copyIgnored(ignored.from, worktree.root, ignored.globs, env);
  return worktree;
}

/** Why a worktree must stay on disk, if it must. */
export async function whyWorktreeStays(worktree: Repository, env: Environment): Promise<string | undefined> {
  if (lockHolder(join(worktree.gitDir, "pawl"))) return "A run is using it.";
  return (await holdsRepository(worktree, env)) ? "It holds a nested repository, which no ref can keep." : undefined;
}

/** Removes a worktree once `save` has put its work somewhere safe, and gives what that gave. Gives nothing if it stays. */
export async function closeWorktree<Saved>(
  repo: Repository,
  env: Environment,
  worktree: Repository,
  save: () => Promise<Saved> | Saved,
): Promise<Saved | undefined> {
  if (await whyWorktreeStays(worktree, env)) return undefined;
  const saved = await save();
  removeWorktree(repo, worktree.root);
  return saved;
}

/** Keeps the files and commits of a worktree that has no open workspace, and gives the ref. `refPrefix` ends with a slash. */
export async function keepWorktree(
  worktree: Repository,
  env: Environment,
  refPrefix: string,
  name: string,
): Promise<string> {
  const [{ store, tree }, head] = await Promise.all([
    keepIgnoredFiles(worktree, env, refPrefix),
    commitAt(gitOf(worktree, env), "HEAD"),
  ]);
  return keep(store, name, tree, head ? [head] : []);
}

/** Copies the ignored files that would go with a worktree to pawl's folder. That takes a snapshot, which it gives. */
export async function keepIgnoredFiles(worktree: Repository, env: Environment, refPrefix = "refs/pawl/") {
  const dir = join(worktree.gitDir, "pawl", "last-snapshot");
  rmSync(dir, { recursive: true, force: true });
  const store = await openStore({ repository: worktree, env, dir, refPrefix }, []);
  const tree = await snapshot(store);
  keepIgnored(store, dirname(worktree.commonDir));
  return { store, tree };
}
