import { existsSync, rmSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { usersIndex } from "./index-file.ts";
import { rememberModes } from "./modes.ts";
import { filesInside, isNested, remember } from "./nested.ts";
import { inspector, isStorable, parentsOf, splitFields, within } from "./paths.ts";
import { stampOf } from "./stamps.ts";
import { readStatus, trackedPaths } from "./status.ts";
import type { Store } from "./store.ts";
import { stage, treeDifferences } from "./trees.ts";

/**
 * The private index remembers each file's size and times, so only what changed is read.
 * A file that it holds stays in it while the file exists: a new ignore rule must not look like a deletion.
 */
export async function snapshot(store: Store): Promise<Tree> {
  const { verbatim, known } = store;
  const index = join(store.dir, "index");
  const isFirst = known.captured === undefined;
  const isLastKept = known.captured !== undefined && known.kept.has(known.captured.tree);
  if (isFirst && existsSync(index)) await inheritIndex(store);
  // Each pass may bring in a nested repository, which git looks into from the next pass on.
  const seen = new Set<string>();
  while (await updateIndex(store, seen));
  if (isFirst) rememberModes(store, [...known.paths], !store.checkout);
  if (known.captured?.stamp !== stampOf(index)) {
    // If a ref holds the last tree, git need not look for the object of each file beside those that it has just stored.
    const flags = isLastKept ? ["--missing-ok"] : [];
    // A tree is mostly hashes, which are slow to deflate and do not shrink.
    const tree = await verbatim.with({}, { "core.looseCompression": "0" }).text(["write-tree", ...flags]);
    known.captured = { tree, stamp: stampOf(index) };
  }
  return known.captured.tree;
}

async function inheritIndex(store: Store): Promise<void> {
  const { verbatim, isOwn, known } = store;
  const paths = splitFields(await verbatim.bytes(["ls-files", "-z"]));
  await stage(verbatim, { gone: paths.filter(isOwn), present: [] });
  known.paths = new Set(paths.filter((path) => !isOwn(path)));
  for (const folder of new Set(paths.flatMap(parentsOf))) if (isNested(store, folder)) remember(store, folder);
}

/** True if it took in a repository that is not among `seen`. */
async function updateIndex(store: Store, seen: Set<string>): Promise<boolean> {
  const { verbatim, isOwn, isFrozen, repository, artifacts = [], known } = store;
  // Now and then git may write down the times of files that were only touched, so as not to read them each time.
  const git = known.captured ? verbatim : verbatim.with({ GIT_OPTIONAL_LOCKS: "1" });
  const { stale, untracked, repositories, ignored, exposed } = await readStatus(store, git);
  Object.assign(known, { ignored, exposed });
  const passedOver = [...ignored, ...repositories];
  const forced = await known.forced.get([stampOf(usersIndex(store)), ...passedOver].join("\0"), async () =>
    passedOver.length > 0 ? (await trackedPaths(store)).filter(within(passedOver)) : [],
  );

  const inspect = inspector(repository.root);
  const folders = [
    ...repositories.map((path) => path.slice(0, -1)),
    ...forced.filter((path) => inspect(path)?.isDirectory()),
  ];
  const nested = [...new Set(folders)].filter(
    (folder) => !seen.has(folder) && !isOwn(folder) && isNested(store, folder),
  );
  for (const folder of nested) seen.add(folder);
  const inside = (await Promise.all(nested.map((folder) => filesInside(store, folder)))).flat();

  const belongs = (path: string) => !isOwn(path) && isStorable(inspect(path));
  const gone = stale.filter((path) => !belongs(path));
  const present = [
    ...stale.filter((path) => !isFrozen?.(path)),
    ...untracked,
    ...forced,
    ...inside,
    ...artifacts,
  ].filter(belongs);
  for (const path of [...gone, ...present]) known.stamps.set(path, fileStamp(inspect(path)));
  for (const path of gone) known.paths.delete(path);
  for (const path of present) known.paths.add(path);
  if (known.captured) rememberModes(store, present, false);
  await stage(verbatim, { gone, present });
  return inside.length > 0;
}

const fileStamp = (stats?: Stats) => (stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "");

/** Whether the files at `paths` are as `tree` has them. It seldom takes a process to tell. */
export async function isUnchanged(store: Store, tree: Tree, paths: string[]): Promise<boolean> {
  const { known, repository, isOwn, git } = store;
  const inspect = inspector(repository.root);
  const isAsCaptured = (path: string) => isOwn(path) || known.stamps.get(path) === fileStamp(inspect(path));
  if (known.captured?.tree === tree && paths.every(isAsCaptured)) return true;
  const asked = new Set(paths);
  return !(await treeDifferences(git, tree, await snapshot(store))).some(({ path }) => asked.has(path));
}

/** The private index is only a cache. It is of no use once damaged, or once `git gc` took objects that it names. */
export async function dropBrokenIndex({ verbatim, dir, known }: Store): Promise<void> {
  if (!existsSync(join(dir, "index"))) return;
  const { code, stderr } = await verbatim.attempt(["write-tree"]);
  if (code === 0 || stderr.includes("index.lock")) return;
  rmSync(join(dir, "index"), { force: true });
  known.captured = undefined;
}
