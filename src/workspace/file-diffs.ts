import type { Tree } from "../core/changes.ts";
import type { FileDiff } from "../core/file-diff.ts";
import type { Git } from "./git.ts";
import { findObjects } from "./objects.ts";
import { largestShown, placeholderFor, treePatch } from "./read-only.ts";
import { differences, isAbsent, statusOf } from "./trees.ts";

/** The difference between two snapshots, a file at a time. Writes nothing. */
export async function fileDiffs(git: Git, from: Tree, to: Tree): Promise<FileDiff[]> {
  const sections = (await treePatch(git, from, to)).split(/(?<=\n)(?=diff --git )/).values();
  const [changes, largest] = await Promise.all([differences(git, from, to, "-M"), largestShown(git, from, to)]);
  const objects = await findObjects(
    git,
    changes.flatMap(({ before, after }) => [before.id, after.id]),
  );
  return changes.map((change, index) => {
    const { path, oldPath, before, after } = change;
    const status = statusOf(change);
    // git shows a file that became a link, or the reverse, as a deletion and then an addition.
    const isRetyped = status === "modified" && before.mode.slice(0, 3) !== after.mode.slice(0, 3);
    const [sizeBefore = 0, sizeAfter = 0] = [objects[2 * index]?.size, objects[2 * index + 1]?.size];
    const isTooLarge = largest !== undefined && Math.max(sizeBefore, sizeAfter) > largest;
    const patch = isTooLarge
      ? placeholderFor(change)
      : [sections.next().value, isRetyped ? sections.next().value : ""].join("");
    return {
      ...{ path, oldPath, status, patch },
      modes: { before: before.mode, after: after.mode },
      bytes: isAbsent(after) ? sizeBefore : sizeAfter,
      content: isTooLarge ? "too-large" : /^Binary files .* differ$/m.test(patch) ? "binary" : "text",
    };
  });
}
