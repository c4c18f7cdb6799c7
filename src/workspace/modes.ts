import { chmodSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeDurably } from "../system/disk.ts";
import { inspector, onDisk, parentsOf } from "./paths.ts";
import type { Store } from "./store.ts";

// A tree knows only whether a file can be run, so permissions other than the usual ones are kept beside it.

const fileOf = ({ dir, checkout }: Store) => join(checkout?.dir ?? dir, "modes.json");
const read = (store: Store) => new Map<string, number>(JSON.parse(readIfPresent(fileOf(store)) ?? "[]"));
const withParents = (paths: string[]) => new Set([...paths, ...paths.flatMap(parentsOf)]);

/** What a new file or folder gets, going by one that pawl made itself. */
function usualModes({ dir }: Store): (stats: Stats) => boolean {
  const usual = statSync(join(dir, "refs")).mode & 0o777;
  return (stats) => stats.isSymbolicLink() || (stats.mode & 0o777) === (stats.mode & 0o100 ? usual : usual & 0o666);
}

/** `isPersons`: these are the permissions that the user chose, so ordinary ones count too. */
export function rememberModes(store: Store, paths: string[], isPersons: boolean): void {
  const inspect = inspector(store.repository.root);
  if (paths.length === 0) return;
  const isUsual = usualModes(store);
  const modes = read(store);
  const before = JSON.stringify([...modes]);
  for (const path of withParents(paths)) {
    const stats = inspect(path);
    if (!stats || (modes.has(path) && !isPersons)) continue;
    if (!isUsual(stats)) modes.set(path, stats.mode & (stats.isDirectory() ? 0o40777 : 0o777));
    else modes.delete(path);
  }
  if (JSON.stringify([...modes]) !== before) writeDurably(fileOf(store), JSON.stringify([...modes]));
}

export function restoreModes(store: Store, written: string[]): void {
  const { root } = store.repository;
  const modes = read(store);
  const inspect = inspector(root);
  for (const path of modes.size > 0 ? withParents(written) : []) {
    const [mode, stats] = [modes.get(path), inspect(path)];
    if (mode === undefined || !stats || stats.isSymbolicLink() || stats.isDirectory() !== mode > 0o777) continue;
    const runs = stats.mode & 0o100 ? mode & 0o111 || (mode & 0o444) >> 2 : 0;
    chmodSync(onDisk(root, path), stats.isDirectory() ? mode & 0o777 : (mode & 0o666) | runs);
  }
}
