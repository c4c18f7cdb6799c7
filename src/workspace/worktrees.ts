import { createHash } from "node:crypto";
import { constants, cpSync, existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import type { Tree } from "../core/changes.ts";
import { readIfPresent } from "../system/disk.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { gitIn } from "./git.ts";
import { splitFields } from "./paths.ts";
import { AUTHOR } from "./refs.ts";
import { gitOf, type Repository } from "./repository.ts";

/** Outside the checkout, where no test runner, watcher or `git clean` finds them, and outside `.git`, which agents refuse. */
export function worktreeHome({ root, gitDir }: Repository, env: Environment): string {
  const states = env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local", "state");
  const name = `${basename(root)}-${createHash("sha256").update(gitDir).digest("hex").slice(0, 8)}`;
  return join(states, "pawl", "worktrees", name);
}

/** The worktree at `path`, if git finished making one there. */
export function findWorktree({ commonDir }: Repository, path: string): Repository | undefined {
  const gitDir = /^gitdir: (.*)/.exec(readIfPresent(join(path, ".git")) ?? "")?.[1];
  const has = (name: string) => gitDir !== undefined && existsSync(join(gitDir, name));
  const isWhole = gitDir && has("commondir") && has("HEAD") && !has("locked");
  return isWhole ? { root: realpathSync(path), gitDir: realpathSync(gitDir), commonDir } : undefined;
}

/** `git worktree add` reads the other worktrees, so one at a time is quicker than trying again. */
let adding: Promise<unknown> = Promise.resolve();

/** `args` follow the path. What a kill left there is moved aside. */
export async function addWorktree(
  repo: Repository,
  env: Environment,
  path: string,
  args: string[],
): Promise<Repository> {
  if (existsSync(path) && readdirSync(path).some((name) => name !== ".git")) renameSync(path, `${path}.${Date.now()}`);
  removeWorktree(repo, path);
  const added = adding.then(() =>
    gitOf(repo, env)
      .with({ GIT_WORK_TREE: undefined })
      .bytes(["worktree", "add", "--quiet", path, ...args]),
  );
  adding = added.catch(() => {});
  await added;
  const worktree = findWorktree(repo, path);
  if (!worktree) throw new Error(`git made no worktree at ${path}`);
  return worktree;
}

/** The caller has kept its work on a ref. Unlike `git worktree prune`, this touches no other worktree's record. */
export function removeWorktree({ commonDir }: Repository, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const marker = join(realpathSync(dirname(path)), basename(path), ".git");
  // One rename takes it away, so a kill cannot leave half a worktree to be resumed.
  const removed = `${path}.removed`;
  rmSync(removed, { recursive: true, force: true });
  if (existsSync(path)) renameSync(path, removed);
  const records = join(commonDir, "worktrees");
  for (const name of existsSync(records) ? readdirSync(records) : []) {
    if (readIfPresent(join(records, name, "gitdir"))?.trim() !== marker) continue;
    // One rename takes the record away, since git fails on what a kill would leave of it.
    const bin = join(commonDir, `pawl-removed-${name}`);
    rmSync(bin, { recursive: true, force: true });
    renameSync(join(records, name), bin);
    rmSync(bin, { recursive: true });
  }
  rmSync(removed, { recursive: true, force: true });
}

/** Whether a submodule or a nested repository has its history in this worktree. */
export async function holdsRepository(worktree: Repository, env: Environment): Promise<boolean> {
  if (existsSync(join(worktree.gitDir, "modules"))) return true;
  const untracked = await gitOf(worktree, env).bytes(["ls-files", "-z", "--others", "--exclude-standard"]);
  return splitFields(untracked).some((path) => path.endsWith("/"));
}

/** A commit of `tree` that is on no branch, so that `git status` in a worktree shows only what is done there. */
export function commitOf(repo: Repository, env: Environment, tree: Tree, parent: string | null): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...(parent ? ["-p", parent] : []), tree];
  return gitOf(repo, env).text(args, { input: "pawl: the work so far\n", env: AUTHOR });
}

/** Puts HEAD and the index at `commit`, and leaves the files alone. */
export async function detachAt(worktree: Repository, env: Environment, commit: string): Promise<void> {
  const git = gitOf(worktree, env);
  // These locks can only be those of a job that has ended.
  for (const name of ["index.lock", "HEAD.lock"]) rmSync(join(worktree.gitDir, name), { force: true });
  await Promise.all([
    git.bytes(["update-ref", "--no-deref", "HEAD", commit]),
    git.bytes(["read-tree", "--reset", commit]),
  ]);
}

/** Copies the ignored files and folders that match, where `to` has none yet. Both are roots of working trees. */
export async function copyIgnored(
  from: string,
  to: string,
  globs: readonly string[],
  env: Environment = process.env,
): Promise<void> {
  if (globs.length === 0) return;
  const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/(\*\*)?$/g, ""));
  const isWanted = picomatch(patterns, { dot: true });
  const listed = await gitIn(from, env).bytes([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const ignored = splitFields(listed).map((path) => path.replace(/\/$/, ""));
  // git lists an ignored folder, and not what is in it.
  const within = patterns.filter((path) => ignored.some((folder) => path.startsWith(`${folder}/`)));
  for (const path of [...ignored.filter((each) => isWanted(each)), ...within]) {
    if (!existsSync(join(from, path)) || existsSync(join(to, path))) continue;
    cpSync(join(from, path), join(to, path), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}
