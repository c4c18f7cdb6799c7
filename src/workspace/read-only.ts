import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import { configFlags, type Git } from "./git.ts";
import { findObject, findObjects } from "./objects.ts";
import { type Difference, differences, isAbsent, treeDifferences } from "./trees.ts";

const MOST_BYTES_COMPARED = 16 * 1024 * 1024;

export async function hasTree(git: Git, tree: Tree): Promise<boolean> {
  if (!/^[\da-f]+$/.test(tree)) return false;
  return (await findObject(git, `${tree}^{tree}`)) !== undefined;
}

/** The difference between two snapshots, as a unified diff or a table of counts. Writes nothing. */
export async function treePatch(
  git: Git,
  from: Tree,
  to: Tree,
  { stat = false, without = [] }: { stat?: boolean; without?: string[] } = {},
): Promise<string> {
  const options = [stat ? "--stat" : "--patch", "-r", "-M", "--no-ext-diff", "--no-textconv", "--no-color"];
  try {
    const largest = await largestShown(git, from, to);
    const limit = largest === undefined ? [] : configFlags({ "core.bigFileThreshold": String(largest) });
    // For a patch, git loads a file that is added or deleted, whatever its size.
    const large = stat ? [] : await largerThan(git, from, to, largest);
    const excluded = [...without, ...large.flatMap(({ path, oldPath = path }) => [path, oldPath])].map(
      (path) => `:(exclude,literal)${path}`,
    );
    const shown = await git.bytes([...limit, "diff-tree", ...options, "--end-of-options", from, to, "--", ...excluded]);
    return shown.toString() + large.map(placeholderFor).join("");
  } catch (error) {
    if ((await hasTree(git, from)) && (await hasTree(git, to))) throw error;
    const fix = "Fetch them from where the plan ran: git fetch REMOTE 'refs/pawl/*:refs/pawl/*'";
    throw new PawlError("usage", "This repository does not hold those snapshots.", fix);
  }
}

/**
 * The smallest files are compared line by line until the allowance is spent. The rest are shown as binary files are.
 * Undefined if all of them fit.
 */
export async function largestShown(git: Git, from: Tree, to: Tree): Promise<number | undefined> {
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
  return undefined;
}

async function largerThan(git: Git, from: Tree, to: Tree, largest: number | undefined): Promise<Difference[]> {
  if (largest === undefined) return [];
  const changes = await differences(git, from, to, "-M");
  const objects = await findObjects(
    git,
    changes.flatMap(({ before, after }) => [before.id, after.id]),
  );
  return changes.filter((_, index) =>
    objects.slice(2 * index, 2 * index + 2).some((info) => info && info.size > largest),
  );
}

export const placeholderFor = ({ path, oldPath = path }: Difference): string =>
  `diff --git a/${oldPath} b/${path}\nBinary files a/${oldPath} and b/${path} differ\n`;
