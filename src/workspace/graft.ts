import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { writeBlob } from "./objects.ts";
import { joinFields, within } from "./paths.ts";
import type { Store } from "./store.ts";
import {
  type Difference,
  differences,
  editTree,
  isAbsent,
  isRegular,
  isSubmodule,
  stage,
  treeDifferences,
  withChanges,
} from "./trees.ts";

export async function graft(store: Store, base: Tree, source: string, paths: string[]): Promise<Tree> {
  if (paths.length === 0) return base;
  const wanted = new Set(paths);
  const isInFolder = within(paths.filter((path) => path.endsWith("/")));
  const [all, type] = await Promise.all([
    differences(store.git, base, source),
    store.git.text(["cat-file", "-t", source]),
  ]);
  const changes = all.filter(({ path }) => (wanted.has(path) || isInFolder(path)) && !store.isOwn(path));
  if (type !== "commit") return withChanges(store, base, changes);
  // A commit says nothing of the files in a submodule or a nested repository, so those stay.
  const isInside = within([
    ...store.known.nested,
    ...all.filter(({ after }) => isSubmodule(after)).map(({ path }) => path),
  ]);
  return withCheckedOut(
    store,
    base,
    source,
    changes.filter(({ path, after }) => isRegular(after) || !isInside(path)),
  );
}

/** Snapshots hold working bytes, so a commit's files first go through the conversions of a checkout. */
async function withCheckedOut(store: Store, base: Tree, commit: string, changes: Difference[]): Promise<Tree> {
  if (changes.length === 0) return base;
  const present = changes.filter(({ after }) => !isAbsent(after) && !isSubmodule(after)).map(({ path }) => path);
  return editTree(store, base, async (verbatim, folder) => {
    const files = join(folder, "files");
    mkdirSync(files);
    if (present.length > 0) {
      const git = store.git.with({ GIT_INDEX_FILE: join(folder, "commit") });
      await git.bytes(["read-tree", commit]);
      await git.bytes(["checkout-index", `--prefix=${files}/`, "-z", "--stdin"], { input: joinFields(present) });
    }
    await stage(verbatim.with({ GIT_WORK_TREE: files }), { gone: changes.map(({ path }) => path), present });
  });
}

export async function withTexts(store: Store, base: Tree, texts: ReadonlyMap<string, string>): Promise<Tree> {
  if (texts.size === 0) return base;
  const { git, emptyTree } = store;
  const before = new Map((await treeDifferences(git, emptyTree, base)).map(({ path, after }) => [path, after.mode]));
  const changes: Difference[] = [];
  for (const [path, text] of texts) {
    const after = { mode: before.get(path) ?? "100644", id: await writeBlob(git, text) };
    changes.push({ path, before: after, after });
  }
  return withChanges(store, base, changes);
}
