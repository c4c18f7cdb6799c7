import type { Tree } from "../core/changes.ts";
import { readTexts } from "./blobs.ts";
import { commitAt } from "./repository.ts";
import type { Store } from "./store.ts";
import { differences, isAbsent, type Version } from "./trees.ts";

/**
 * Work is gone when its file is deleted or is as HEAD has it. A task may rewrite or move what an earlier task wrote,
 * so that is all for `tasks`. The user's work is also gone when most of its lines are.
 */
export async function discarded(
  { git, emptyTree }: Store,
  before: Tree,
  after: Tree,
  paths: { user: string[]; tasks: string[] },
): Promise<string[]> {
  const [work, edits] = await Promise.all([
    commitAt(git, "HEAD").then((head) => differences(git, head ?? emptyTree, before)),
    differences(git, before, after, "-M"),
  ]);
  const users = new Set(paths.user);
  const asked = new Set([...paths.user, ...paths.tasks]);
  const editOf = new Map(edits.map((edit) => [edit.oldPath ?? edit.path, edit]));
  // A file that the work had deleted may come back as the new name of another.
  for (const edit of edits) if (edit.oldPath !== undefined) editOf.set(edit.path, edit);
  const touched = work.flatMap(({ path, before: committed, after: worked }) => {
    const edit = asked.has(path) ? editOf.get(path) : undefined;
    return edit ? [{ path, committed, worked, now: edit.after, moved: edit.oldPath === path }] : [];
  });
  const texts = await readTexts(
    git,
    touched.flatMap(({ committed, worked, now }) => [committed, worked, now]),
  );
  // A commit may hold other line endings than the working file.
  const textOf = (version: Version) => (isAbsent(version) ? "" : texts.get(version.id)?.replaceAll("\r\n", "\n"));

  return touched
    .filter(({ path, committed, worked, now, moved }) => {
      const isUsers = users.has(path);
      if (moved) return isUsers;
      if (isAbsent(now)) return true;
      if (now.id === worked.id) return now.mode === committed.mode;
      const [original, own, present] = [committed, worked, now].map(textOf);
      if (original === undefined || own === undefined || present === undefined) {
        return isUsers || now.id === committed.id;
      }
      if (present === original && own !== original && !isAbsent(committed)) return true;
      return isUsers && isMostlyUndone(original, own, present);
    })
    .map(({ path }) => path);
}

/** Judged by the lines that the work added or, if it added none, by those it removed. Layout is ignored. */
function isMostlyUndone(original: string, worked: string, present: string): boolean {
  const [was, became, is] = [tally(original), tally(worked), tally(present)];
  const added = surplus(became, was);
  const [marks, kept] = added.size > 0 ? [added, surplus(is, was)] : [surplus(was, became), surplus(was, is)];
  return [...marks].filter((line) => kept.has(line)).length * 2 < marks.size;
}

function tally(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.replace(/[^\S\n]/g, "").split("\n")) if (line) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

const surplus = (one: Map<string, number>, other: Map<string, number>) =>
  new Set([...one].filter(([line, count]) => count > (other.get(line) ?? 0)).map(([line]) => line));
