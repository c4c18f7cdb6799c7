import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Git } from "./git.ts";
import { findObject } from "./objects.ts";
import { gitOf, type Repository } from "./repository.ts";

export async function hasTree(git: Git, tree: Tree): Promise<boolean> {
  if (!/^[\da-f]+$/.test(tree)) return false;
  return (await findObject(git, `${tree}^{tree}`)) !== undefined;
}

/** The difference between two snapshots, as a unified diff or a table of counts. Writes nothing. */
export async function treePatch(
  repo: Repository,
  env: Environment,
  from: Tree,
  to: Tree,
  { stat = false }: { stat?: boolean } = {},
): Promise<string> {
  const git = gitOf(repo, env);
  const options = [stat ? "--stat" : "--patch", "-r", "-M", "--no-ext-diff", "--no-textconv", "--no-color"];
  try {
    return (await git.bytes(["diff-tree", ...options, "--end-of-options", from, to, "--"])).toString();
  } catch (error) {
    if ((await hasTree(git, from)) && (await hasTree(git, to))) throw error;
    const fix = "Fetch them from where the plan ran: git fetch REMOTE 'refs/pawl/*:refs/pawl/*'";
    throw new PawlError("usage", "This repository does not hold those snapshots.", fix);
  }
}
