import { join } from "node:path";
import { readIfPresent, writeDurably } from "../system/disk.ts";
import type { Git } from "./git.ts";
import { usersIndex } from "./index-file.ts";
import { uncommittedInside } from "./nested.ts";
import { inspector, parentsOf, splitFields, within } from "./paths.ts";
import { stampOf } from "./stamps.ts";
import type { Store } from "./store.ts";

export interface GitStatus {
  /** The paths in the index that are staged, modified or deleted. */
  changed: string[];
  /** Those of them that differ from the working file. */
  stale: string[];
  /** Neither ignored nor in a nested repository. */
  untracked: string[];
  /** Each folder ends with a slash. */
  repositories: string[];
  ignored: string[];
  /** Those of `ignored` that no rule covers any more. */
  exposed: string[];
}

const STATUS = "status --porcelain -z --untracked-files=all --ignored=matching --ignore-submodules=all --no-renames";

/** The working files against the index of `git`, which is the user's or the private one. */
export async function readStatus(store: Store, git: Git): Promise<GitStatus> {
  const entries = splitFields(await git.bytes(STATUS.split(" ")));
  const marked = (mark: RegExp) => entries.filter((entry) => mark.test(entry)).map((entry) => entry.slice(3));
  const { ignored, exposed } = await rememberIgnored(store, marked(/^!/));
  const isIgnored = within(ignored);
  // With every untracked file listed, git names a folder only if it is a repository.
  const untracked = marked(/^\?/).filter((path) => !path.endsWith("/") && !isIgnored(path));
  return {
    changed: marked(/^[^!?]/),
    stale: marked(/^.[^ !?]/),
    untracked,
    repositories: marked(/^\?.*\/$/s).filter((path) => !isIgnored(path)),
    ignored,
    exposed,
  };
}

export async function uncommitted(store: Store): Promise<string[]> {
  const inside = [...store.known.nested].map((folder) => uncommittedInside(store, folder));
  const paths = (await Promise.all([uncommittedHere(store), ...inside])).flat();
  return [...new Set(paths)].filter((path) => !store.known.nested.has(path.replace(/\/$/, "")));
}

/** Without what is in nested repositories. */
export async function uncommittedHere(store: Store): Promise<string[]> {
  const { changed, untracked } = await readStatus(store, store.git);
  return [...new Set([...changed, ...untracked])];
}

/** The user's index, with each entry's marks, mode and blob before a tab. */
export const indexEntries = (store: Store): Promise<Buffer> =>
  store.known.entries.get(stampOf(usersIndex(store)), () => store.git.bytes(["ls-files", "-z", "--stage", "-v"]));

export const trackedPaths = async (store: Store): Promise<string[]> =>
  splitFields(await indexEntries(store)).map((entry) => entry.slice(entry.indexOf("\t") + 1));

/**
 * An edit of `.gitignore` must not expose `.env`, so what was once ignored stays so until it is tracked or gone.
 * That does not go for what a snapshot held before the rule came: it is work, and must still reach a commit.
 */
async function rememberIgnored(store: Store, ignored: string[]) {
  const { dir, repository, verbatim, isOwn } = store;
  const file = join(dir, "ignored.json");
  const saved = readIfPresent(file) ?? "[]";
  const current = new Set(ignored);
  const inspect = inspector(repository.root);
  const remembered: string[] = JSON.parse(saved);
  // pawl's own notes are ignored while it commits, and no longer.
  let exposed = remembered.filter((path) => !current.has(path) && !isOwn(path) && inspect(path.replace(/\/$/, "")));
  if (exposed.length > 0) {
    const known = [...(await trackedPaths(store)), ...splitFields(await verbatim.bytes(["ls-files", "-z"]))];
    const adopted = new Set(known.flatMap((path) => [path, ...parentsOf(path).map((parent) => `${parent}/`)]));
    exposed = exposed.filter((path) => !adopted.has(path));
  }
  const all = [...ignored, ...exposed].sort();
  if (JSON.stringify(all) !== saved) writeDurably(file, JSON.stringify(all));
  return { ignored: all, exposed };
}
