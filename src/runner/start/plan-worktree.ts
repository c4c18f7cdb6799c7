import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { commitAt, gitOf } from "../../workspace/repository.ts";
import { openWorktree } from "../../workspace/worktree-manager.ts";
import { findWorktree, worktreeHome } from "../../workspace/worktrees.ts";
import { digest } from "../files/pins.ts";
import { type PlanPaths, planPathsOf } from "./plan-paths.ts";

/** In the checkout's store, where the plan went. In the worktree's, that pawl made it. */
export const pointerOf = ({ store }: PlanPaths): string => join(store, "worktree");

/** A plan that was sent to a worktree is found there, with its ledger, for as long as that exists. */
export function followPointer(planPaths: PlanPaths): PlanPaths {
  const path = readIfPresent(pointerOf(planPaths));
  const worktree = path && findWorktree(planPaths.repository, path);
  return worktree ? planPathsOf(worktree, planPaths.address) : planPaths;
}

export const worktreeOf = (planPaths: PlanPaths): string | undefined =>
  readIfPresent(pointerOf(planPaths)) === planPaths.root ? planPaths.root : undefined;

/** Makes a worktree at HEAD for the whole plan. The plan and the settings go along as they are, committed or not. */
export async function moveToWorktree(
  planPaths: PlanPaths,
  env: Environment,
  copy: readonly string[],
): Promise<PlanPaths> {
  const { repository, root, slug, planPath, address } = planPaths;
  if (existsSync(planPaths.ledger)) {
    const message = `${planPath} has already run in this checkout, and its work is here.`;
    throw new PawlError("usage", message, "Go on without --worktree.");
  }
  if (planPath.startsWith("../")) {
    throw new PawlError("usage", "--worktree needs a plan that is inside the repository.", "Copy the plan into it.");
  }
  if (!(await commitAt(gitOf(repository, env), "HEAD"))) {
    throw new PawlError("usage", "--worktree needs a commit to start from.", "Commit something first.");
  }
  const worktree = await openWorktree(repository, env, {
    path: join(worktreeHome(repository, env), slug),
    commit: "HEAD",
    fill(made) {
      const copies = planPathsOf(made, address);
      for (const file of ["plan", "settings", "scratchpad"] as const) {
        if (existsSync(planPaths[file])) writeDurably(copies[file], readFileSync(planPaths[file]));
      }
    },
    ignored: { from: root, globs: copy },
  });
  const moved = planPathsOf(worktree, address);
  const sent = [planPaths.plan, planPaths.settings].map((path) => [path, digestOf(path)]);
  writeDurably(sentOf(moved), JSON.stringify(sent));
  pointTo(planPaths, moved);
  return moved;
}

/** From now on the commands find, from the checkout, a plan that runs in a worktree. */
export function pointTo(checkout: PlanPaths, moved: PlanPaths): void {
  for (const each of [moved, checkout]) writeDurably(pointerOf(each), moved.root);
}

const sentOf = ({ store }: PlanPaths) => join(store, "sent.json");
const digestOf = (path: string) => digest(readIfPresent(path) ?? "");

/** The checkout's plan and settings, if they have been edited since they were copied to the worktree. */
export function editedInCheckout(moved: PlanPaths): string[] {
  const sent: [string, string][] = worktreeOf(moved) ? JSON.parse(readIfPresent(sentOf(moved)) ?? "[]") : [];
  const there = [moved.plan, moved.settings].map(digestOf);
  return sent.flatMap(([path, was], at) => ([was, there[at]].includes(digestOf(path)) ? [] : path));
}
