import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { findObjects } from "./objects.ts";
import { parentsOf } from "./paths.ts";
import { inScratch, type Store } from "./store.ts";
import { type Difference, isAbsent, isRegular, treeDifferences, type Version, withChanges } from "./trees.ts";

const MOST_BYTES_MERGED = 16 * 1024 * 1024;

/** Merges path by path, and line by line where both sides edited a file. No merge driver of the user's runs. */
export async function merge(
  store: Store,
  onto: Tree,
  from: Tree,
  to: Tree,
): Promise<{ tree: Tree } | { conflicts: string[] }> {
  if (onto === from || onto === to) return { tree: to };
  const [ours, theirs] = [await treeDifferences(store.git, from, onto), await treeDifferences(store.git, from, to)];
  const ourVersions = new Map(ours.map(({ path, after }) => [path, after]));
  const ourFiles = new Set(ours.filter(({ after }) => !isAbsent(after)).map(({ path }) => path));
  const ourFolders = new Set([...ourFiles].flatMap(parentsOf));
  const collides = (path: string) => ourFolders.has(path) || parentsOf(path).some((parent) => ourFiles.has(parent));

  const merged: Difference[] = [];
  const conflicts: string[] = [];
  for (const change of theirs) {
    const { path, before } = change;
    const after = await mergeVersions(store, ourVersions.get(path) ?? before, before, change.after);
    if (after && (isAbsent(after) || !collides(path))) merged.push({ path, before, after });
    else conflicts.push(path);
  }
  return conflicts.length > 0 ? { conflicts } : { tree: await withChanges(store, onto, merged) };
}

async function mergeVersions(
  store: Store,
  ours: Version,
  base: Version,
  theirs: Version,
): Promise<Version | undefined> {
  const mode = changedOne(ours.mode, base.mode, theirs.mode);
  const id = changedOne(ours.id, base.id, theirs.id);
  const whole = [ours, theirs].find((side) => side.mode === mode && side.id === id);
  if (whole || !mode || ![ours, base, theirs].every(isRegular)) return whole;
  const content = id ?? (await mergeLines(store, [ours.id, base.id, theirs.id]));
  return content === undefined ? undefined : { mode, id: content };
}

function changedOne(ours: string, base: string, theirs: string): string | undefined {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : undefined;
}

async function mergeLines(store: Store, ids: string[]): Promise<string | undefined> {
  const { git, verbatim } = store;
  if ((await findObjects(git, ids)).some((info) => (info?.size ?? 0) > MOST_BYTES_MERGED)) return undefined;
  return inScratch(store, async (folder) => {
    for (const id of ids) writeFileSync(join(folder, id), await verbatim.bytes(["cat-file", "blob", id]));
    const { code, stdout } = await verbatim.attempt(["merge-file", "--stdout", ...ids.map((id) => join(folder, id))]);
    return code === 0 ? verbatim.text(["hash-object", "-w", "--stdin"], { input: stdout }) : undefined;
  });
}

export function joinTexts(store: Store, texts: string[]): Promise<string> {
  return inScratch(store, async (folder) => {
    const files = texts.map((_, index) => join(folder, String(index)));
    for (const [index, file] of files.entries()) writeFileSync(file, texts[index] ?? "");
    return String(await store.verbatim.bytes(["merge-file", "--stdout", "--union", ...files]));
  });
}
