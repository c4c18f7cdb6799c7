import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { PawlError } from "../core/errors.ts";
import { acquireLock, type Lock } from "../system/lock.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { gitIn } from "../workspace/git.ts";
import { findRepository, type Repository } from "../workspace/repository.ts";
import { worktreeHome } from "../workspace/worktrees.ts";

export interface WorkerClone {
  dir: string;
  repository: Repository;
  worktrees: string;
  lock: Lock;
}

/** A worker's folder: `given`, or the first of the usual ones that no other worker has. */
export async function takeFolder(checkout: Repository, env: Environment, given?: string): Promise<WorkerClone> {
  for (let number = 1; ; number++) {
    const dir = resolve(given ?? join(worktreeHome(checkout, env), `worker-${number}`));
    try {
      const lock = await acquireLock(dir, { plan: "a worker" });
      return { dir, lock, repository: await cloneInto(join(dir, "clone"), checkout, env), worktrees: dir };
    } catch (error) {
      if (!(error instanceof PawlError && error.kind === "locked")) throw error;
      if (given) throw new PawlError("locked", `Another worker has ${dir}.`, "Give each worker its own --dir.");
    }
  }
}

/** Workers cannot share a clone, where a branch is in one worktree at a time. They do share its settings and hooks. */
async function cloneInto(path: string, { root, commonDir }: Repository, env: Environment): Promise<Repository> {
  if (!existsSync(path)) {
    const draft = `${path}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await gitIn(root, env).bytes([
      "clone",
      "--quiet",
      "--no-checkout",
      "--template=",
      "--origin=checkout",
      commonDir,
      draft,
    ]);
    await gitIn(draft, env).bytes(["config", "include.path", join(commonDir, "config")]);
    symlinkSync(join(commonDir, "hooks"), join(draft, ".git", "hooks"));
    renameSync(draft, path);
  }
  return findRepository(path, env);
}
