import { chmodSync, type Stats } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeDurably } from "../system/disk.ts";
import { inspector, onDisk, parentsOf } from "./paths.ts";
import type { Store } from "./store.ts";

// A tree knows only whether a file can be run, so permissions that are stricter than usual are kept beside it.

const fileOf = ({ dir, checkout }: Store) => join(checkout?.dir ?? dir, "modes.json");
const read = (store: Store) => new Map<string, number>(JSON.parse(readIfPresent(fileOf(store)) ?? "[]"));
const withParents = (paths: string[]) => new Set([...paths, ...paths.flatMap(parentsOf)]);

/** Closed to others, or read-only. */
const isStrict = (stats: Stats) => !stats.isSymbolicLink() && (stats.mode & 0o204) !== 0o204;

/** `isPersons`: these are the permissions that the user chose, so ordinary ones count too. */
export function rememberModes(store: Store, paths: string[], isPersons: boolean): void {
  const inspect = inspector(store.repository.root);
  const modes = read(store);
  const before = JSON.stringify([...modes]);
  for (const path of withParents(paths)) {
    const stats = inspect(path);
    if (!stats || (modes.has(path) && !isPersons)) continue;
    if (isStrict(stats)) modes.set(path, stats.mode & (stats.isDirectory() ? 0o40777 : 0o777));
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
    const runs = stats.mode & 0o100 ? (mode & 0o444) >> 2 : 0;
    chmodSync(onDisk(root, path), stats.isDirectory() ? mode & 0o777 : (mode & 0o666) | runs);
  }
}
