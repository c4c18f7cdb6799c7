import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { lockedBy, type Repository } from "./git.ts";

export const POLL_MS = 100;
export const POLLS = 30;

/** Editors take the index's lock for an instant, again and again. False if it is still held after a short wait. */
export async function awaitUnlocked(lock: string): Promise<boolean> {
  for (let poll = 0; poll < POLLS && existsSync(lock); poll++) await pause(POLL_MS);
  return !existsSync(lock);
}

/** The locks that would stop a commit, which comes only after an agent has been paid. */
export async function assertUnlocked({ gitDir, commonDir }: Repository, branch: string | null): Promise<void> {
  const files = [
    join(gitDir, "index"),
    join(gitDir, "HEAD"),
    ...(branch ? [join(commonDir, "refs/heads", branch)] : []),
  ];
  for (const file of files) if (!(await awaitUnlocked(`${file}.lock`))) throw lockedBy(`${file}.lock`);
}
