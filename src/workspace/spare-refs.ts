import { appendFileSync, copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Caveat } from "../core/caveats.ts";
import type { Tree } from "../core/changes.ts";
import { readIfPresent } from "../system/disk.ts";
import { findObject, findObjects } from "./objects.ts";
import { objectsOf, type Store } from "./store.ts";
import { entryDifferences } from "./trees.ts";

// `git gc` removes what no ref holds, and anyone can delete a ref. So each object that only pawl's refs hold has a
// second name, a hard link in pawl's own folder, and the refs are listed there too.

const folderOf = ({ dir, checkout }: Store) => join(checkout?.dir ?? dir, "spare");
const listOf = (store: Store) => join(folderOf(store), "refs");

/** Follows each move of a ref. Objects that git has packed cannot be linked, but most of those are on a branch. */
export async function spare(store: Store, ref: string, commit: string, tree: Tree): Promise<void> {
  const { git, known, emptyTree } = store;
  const safe = known.lastKept ?? (await findObject(git, "HEAD^{tree}"))?.id ?? emptyTree;
  const ids = [tree, ...(await entryDifferences(git, safe, tree)).map(({ after }) => after.id)];
  known.lastKept = tree;
  const [objects, folder] = [objectsOf(store), folderOf(store)];
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  for (const id of [commit, ...ids]) link(`${objects}/${id.slice(0, 2)}/${id.slice(2)}`, `${folder}/${id}`);
  appendFileSync(listOf(store), `${commit} ${ref}\n`);
}

function link(from: string, to: string): void {
  if (!existsSync(from) || existsSync(to)) return;
  if (!existsSync(dirname(to))) mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    // The disk has no hard links, or `git gc` has just packed the object.
    if (existsSync(from)) copyFileSync(from, to);
  }
}

/** Brings back pawl's refs and their objects, if any of the refs is gone. */
export async function restoreRefs(store: Store): Promise<Caveat[]> {
  const { git, known } = store;
  const packed = [...known.tips.keys()].filter((ref) => !existsSync(join(store.repository.commonDir, ref)));
  if (known.tips.size > 0 && (await findObjects(git, packed)).every(Boolean)) return [];
  const listed = (readIfPresent(listOf(store)) ?? "").matchAll(/^(\w+) (refs\/.+)\n/gm);
  const tips = new Map([...listed].map(([, commit = "", ref = ""]) => [ref, commit]));
  const found = await findObjects(git, [...tips.keys()]);
  const gone = [...tips.keys()].filter((_, index) => !found[index]);
  if (gone.length === 0) return [];

  for (const id of readdirSync(folderOf(store)).filter((name) => name !== "refs"))
    link(join(folderOf(store), id), join(objectsOf(store), id.slice(0, 2), id.slice(2)));
  known.lastKept = undefined;
  known.kept.clear();
  const lost: string[] = [];
  for (const ref of gone) {
    const commit = tips.get(ref) ?? "";
    known.tips.delete(ref);
    // A ref to a commit that lacks an object would break `git gc` and `git fetch`.
    const isWhole = (await git.attempt(["rev-list", "--quiet", "--objects", commit, "--not", "--all"])).code === 0;
    if (isWhole) await git.bytes(["update-ref", ref, commit]);
    else lost.push(ref);
  }
  const kept = [...tips].filter(([ref]) => !lost.includes(ref));
  writeFileSync(listOf(store), kept.map(([ref, commit]) => `${commit} ${ref}\n`).join(""));
  const outcome = lost.length > 0 ? `These could not be put back: ${lost.join(", ")}.` : "They were put back.";
  return [{ kind: "git", text: `pawl's snapshots under ${store.refPrefix} were deleted. ${outcome}` }];
}
