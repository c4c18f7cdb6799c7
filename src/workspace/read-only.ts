import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import { configFlags, type Git } from "./git.ts";
import { findObject, findObjects } from "./objects.ts";
import { isAbsent, treeDifferences } from "./trees.ts";

const MOST_BYTES_COMPARED = 16 * 1024 * 1024;

export async function hasTree(git: Git, tree: Tree): Promise<boolean> {
  if (!/^[\da-f]+$/.test(tree)) return false;
  return (await findObject(git, `${tree}^{tree}`)) !== undefined;
}

/** The difference between two snapshots, as a unified diff or a table of counts. Writes nothing. */
export async function treePatch(git: Git, from: Tree, to: Tree, { stat = false } = {}): Promise<string> {
  const options = [stat ? "--stat" : "--patch", "-r", "-M", "--no-ext-diff", "--no-textconv", "--no-color"];
  try {
    const limit = configFlags({ "core.bigFileThreshold": String(await largestShown(git, from, to)) });
    return (await git.bytes([...limit, "diff-tree", ...options, "--end-of-options", from, to, "--"])).toString();
  } catch (error) {
    if ((await hasTree(git, from)) && (await hasTree(git, to))) throw error;
    const fix = "Fetch them from where the plan ran: git fetch REMOTE 'refs/pawl/*:refs/pawl/*'";
    throw new PawlError("usage", "This repository does not hold those snapshots.", fix);
  }
}

/** The smallest files are compared line by line until the allowance is spent. The rest are shown as binary files are. */
export async function largestShown(git: Git, from: Tree, to: Tree): Promise<number> {
  const versions = (await treeDifferences(git, from, to)).flatMap(({ before, after }) => [before, after]);
  const objects = await findObjects(
    git,
    versions.filter((version) => !isAbsent(version)).map(({ id }) => id),
  );
  let left = MOST_BYTES_COMPARED;
  for (const size of objects.map((info) => info?.size ?? 0).sort((one, other) => one - other)) {
    left -= size;
    if (left < 0) return size - 1;
  }
  return MOST_BYTES_COMPARED;
}
