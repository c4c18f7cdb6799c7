import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { editedInCheckout, pointerOf } from "../../runner/start/plan-worktree.ts";
import { readIfPresent } from "../../system/disk.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { isMerged } from "../../workspace/landed.ts";
import { splitFields } from "../../workspace/paths.ts";
import { gitOf } from "../../workspace/repository.ts";
import { closeWorktree, keepIgnoredFiles, whyWorktreeStays } from "../../workspace/worktree-manager.ts";

/** Why the worktree of a finished plan must stay, if it must. */
export async function whyKeepWorktree(
  worktree: PlanPaths,
  checkout: PlanPaths,
  env: Environment,
): Promise<string | undefined> {
  if (worktree.root === checkout.root) return "You are in it.";
  const git = gitOf(worktree.repository, env);
  if (!(await isMerged(gitOf(checkout.repository, env), await git.text(["rev-parse", "HEAD"])))) {
    return "Its branch is not merged into this one.";
  }
  const changed = splitFields(
    await git.bytes(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]),
  );
  const textAt = ({ root }: PlanPaths, path: string) => readIfPresent(join(root, path));
  const isSafe = (path: string) =>
    path.startsWith(`${worktree.folderPath}/`) ||
    path === worktree.planPath ||
    (path === "pawl.yaml" && textAt(worktree, path) === textAt(checkout, path));
  const unsafe = changed.map((line) => line.slice(3)).filter((path) => !isSafe(path));
  if (unsafe.length > 0) return `It has uncommitted files, such as ${unsafe[0]}.`;

  return editedInCheckout(worktree).includes(checkout.plan)
    ? "The plan has changed both there and here."
    : whyWorktreeStays(worktree.repository, env);
}

/** The ticked plan and its ledger move to the checkout, so that the plan does not look as if it had never run. */
export async function returnFromWorktree(worktree: PlanPaths, checkout: PlanPaths, env: Environment): Promise<void> {
  const isClosed = await closeWorktree(checkout.repository, env, worktree.repository, async () => {
    await keepIgnoredFiles(worktree.repository, env);
    for (const path of [worktree.folderPath, worktree.planPath].filter((each) =>
      existsSync(join(worktree.root, each)),
    )) {
      cpSync(join(worktree.root, path), join(checkout.root, path), { recursive: true });
    }
    cpSync(worktree.store, checkout.store, { recursive: true });
    return true;
  });
  if (isClosed) rmSync(pointerOf(checkout));
}
