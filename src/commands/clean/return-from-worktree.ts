import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { editedInCheckout, pointerOf } from "../../runner/start/plan-worktree.ts";
import { readIfPresent } from "../../system/disk.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { isMerged } from "../../workspace/landed.ts";
import { splitFields } from "../../workspace/paths.ts";
import { gitOf } from "../../workspace/repository.ts";
import { removeWorktree } from "../../workspace/worktrees.ts";

/** Why the worktree of a finished plan must stay, if it must. */
export async function whyKeepWorktree(away: PlanPaths, home: PlanPaths, env: Environment): Promise<string | undefined> {
  if (away.root === home.root) return "You are in it.";
  const git = gitOf(away.repository, env);
  if (!(await isMerged(gitOf(home.repository, env), await git.text(["rev-parse", "HEAD"])))) {
    return "Its branch is not merged into this one.";
  }
  const changed = splitFields(
    await git.bytes(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]),
  );
  const textAt = ({ root }: PlanPaths, path: string) => readIfPresent(join(root, path));
  const isSafe = (path: string) =>
    path.startsWith(`${away.folderPath}/`) ||
    path === away.planPath ||
    (path === "pawl.yaml" && textAt(away, path) === textAt(home, path));
  const unsafe = changed.map((line) => line.slice(3)).filter((path) => !isSafe(path));
  if (unsafe.length > 0) return `It has uncommitted files, such as ${unsafe[0]}.`;

  return editedInCheckout(away).includes(home.plan) ? "The plan has changed both there and here." : undefined;
}

/** The ticked plan and its ledger move to the checkout, so that the plan does not look as if it had never run. */
export function returnFromWorktree(away: PlanPaths, home: PlanPaths): void {
  for (const path of [away.folderPath, away.planPath].filter((each) => existsSync(join(away.root, each)))) {
    cpSync(join(away.root, path), join(home.root, path), { recursive: true });
  }
  cpSync(away.store, home.store, { recursive: true });
  removeWorktree(home.repository, away.root);
  rmSync(pointerOf(home));
}
