import { existsSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { syncFolder } from "../system/disk.ts";
import { lockedBy } from "./git.ts";
import type { Store } from "./store.ts";

export const usersIndex = ({ repository }: Store): string => join(repository.gitDir, "index");

/**
 * Replaces an index as git would, through its lock file. A missing index is an empty one.
 * The copy keeps the time of the original, by which git knows which entries are too recent to trust.
 */
export function copyIndex(from: string, to: string, { sync = true } = {}): void {
  const lock = `${to}.lock`;
  if (existsSync(lock)) throw lockedBy(lock);
  const stats = statSync(from, { throwIfNoEntry: false });
  if (stats) {
    try {
      writeFileSync(lock, readFileSync(from), { flag: "wx", flush: sync });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") throw lockedBy(lock);
      rmSync(lock, { force: true });
      throw error;
    }
    utimesSync(lock, stats.atime, Math.floor(stats.mtimeMs / 1000));
    renameSync(lock, to);
  } else rmSync(to, { force: true });
  if (sync) syncFolder(dirname(to));
}
