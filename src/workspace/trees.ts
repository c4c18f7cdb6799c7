import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import type { Difference, Version } from "./difference.ts";
import type { Git } from "./git.ts";
import { joinFields, splitFields } from "./paths.ts";
import { Memo } from "./stamps.ts";
import { inScratch, type Store } from "./store.ts";

export type { Difference, Version };

export const isAbsent = ({ mode }: Version): boolean => mode === "000000";
export const isRegular = ({ mode }: Version): boolean => mode.startsWith("100");
export const isSubmodule = ({ mode }: Version): boolean => mode === "160000";

export function statusOf({ before, after }: Difference): "added" | "modified" | "deleted" {
  if (isAbsent(before)) return "added";
  return isAbsent(after) ? "deleted" : "modified";
}

const DIFF = ["diff-tree", "-r", "-z", "--raw"];

export async function differences(git: Git, from: string, to: string, ...flags: string[]): Promise<Difference[]> {
  if (from === to) return [];
  return readRaw(await git.bytes([...DIFF, ...flags, "--end-of-options", from, to, "--"]));
}

/** The same for two trees, with no process of its own. */
export async function treeDifferences(git: Git, from: Tree, to: Tree): Promise<Difference[]> {
  const isFolder = ({ mode }: Version) => mode === "040000";
  return (await entryDifferences(git, from, to)).filter(({ before, after }) => !isFolder(before) && !isFolder(after));
}

/** Many steps ask about a task's two trees, and about those of the task before it. */
const lastAsked = new WeakMap<Git, Memo<Difference[]>>();

/** With the folders too. */
export async function entryDifferences(git: Git, from: Tree, to: Tree): Promise<readonly Difference[]> {
  if (from === to) return [];
  const memo = lastAsked.get(git) ?? new Memo<Difference[]>(3);
  lastAsked.set(git, memo);
  return memo.get(`${from} ${to}`, () => askDifferences(git, from, to));
}

/** git repeats the pair of trees if it has both, and any line that is no pair. */
async function askDifferences(git: Git, from: Tree, to: Tree): Promise<Difference[]> {
  const [pair, end] = [`${from} ${to}\n`, `end ${randomUUID()}\n`];
  const output = await git.converse([...DIFF, "-t", "--stdin"], pair + end, end);
  return output.subarray(0, pair.length).toString() === pair
    ? readRaw(output.subarray(pair.length))
    : differences(git, from, to);
}

function readRaw(output: Buffer): Difference[] {
  const fields = splitFields(output).values();
  const next = () => fields.next().value ?? "";
  const found: Difference[] = [];
  for (const header of fields) {
    const [oldMode = "", mode = "", oldId = "", id = "", status = ""] = header.slice(1).split(" ");
    const oldPath = status.startsWith("R") ? next() : undefined;
    found.push({ oldPath, path: next(), before: { mode: oldMode, id: oldId }, after: { mode, id } });
  }
  return found;
}

/** Gives each path its `after` version in the index. A file replaces a folder of its name, and the reverse. */
export async function setEntries(git: Git, changes: Difference[]): Promise<void> {
  if (changes.length === 0) return;
  const input = joinFields(changes.map(({ path, after }) => `${after.mode} ${after.id}\t${path}`));
  await git.bytes(["update-index", "-z", "--index-info"], { input });
}

/** Brings the index in line with the working files, for these paths. */
export async function stage(git: Git, { gone, present }: { gone: string[]; present: string[] }): Promise<void> {
  const update = (paths: string[], ...flags: string[]) =>
    git.bytes(["update-index", ...flags, "-z", "--stdin"], { input: joinFields(paths) });
  if (gone.length > 0) await update(gone, "--force-remove");
  if (present.length > 0) await update(present, "--add", "--remove", "--replace");
}

/** The tree that results from editing `base` in an index of its own. */
export function editTree(store: Store, base: Tree, edit: (git: Git, folder: string) => Promise<void>): Promise<Tree> {
  return inScratch(store, async (folder) => {
    const git = store.verbatim.with({ GIT_INDEX_FILE: join(folder, "index") });
    await git.bytes(["read-tree", base]);
    await edit(git, folder);
    return git.text(["write-tree"]);
  });
}

export async function withChanges(store: Store, base: Tree, changes: Difference[]): Promise<Tree> {
  return changes.length === 0 ? base : editTree(store, base, (git) => setEntries(git, changes));
}
