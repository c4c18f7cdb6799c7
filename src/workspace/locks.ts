import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { mayBeHeld } from "./lock-holders.ts";
import type { Store } from "./store.ts";
import { POLL_MS, POLLS } from "./unlocked.ts";

/** A lock file's path, with what tells it from a later lock of the same name. */
export type Locks = Map<string, string>;

function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.mtimeMs}`;
}

function locksIn(folder: string, recursive: boolean): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }) : [];
  return names.filter((name) => name.endsWith(".lock")).map((name) => join(folder, name));
}

/** The locks that would stop pawl: on this worktree's index and HEAD, on its branch, and on pawl's own files and refs. */
export function findLocks({ repository: { gitDir, commonDir }, dir, refPrefix }: Store, branch: string | null): Locks {
  const shared = ["refs/stash", "packed-refs", ...(branch === null ? [] : [`refs/heads/${branch}`])];
  const paths = [
    ...locksIn(gitDir, false).filter((path) => /\/(index|\w*HEAD|AUTO_MERGE)\.lock$/.test(path)),
    ...shared.map((name) => join(commonDir, `${name}.lock`)),
    ...locksIn(dir, false),
    ...locksIn(join(commonDir, refPrefix), true),
  ];
  return new Map(paths.flatMap((path) => (existsSync(path) ? [[path, stampOf(path) ?? ""]] : [])));
}

/** Removes the locks whose holder is dead. One that a live git may hold is waited for briefly, and then left. */
export async function clearDeadLocks({ repository }: Store, locks: Locks): Promise<void> {
  const remaining = () => [...locks].filter(([path, stamp]) => stampOf(path) === stamp).map(([path]) => path);
  for (let poll = 0; poll < POLLS && remaining().length > 0; poll++) {
    await pause(POLL_MS);
    const isShared = remaining().some((path) => /\/(packed-refs|refs\/stash)\.lock$/.test(path));
    const main = repository.commonDir.replace(/\/\.git$/, "");
    if (mayBeHeld(remaining(), [repository.root, repository.gitDir, ...(isShared ? [main] : [])])) continue;
    for (const path of remaining()) rmSync(path, { force: true });
  }
}
