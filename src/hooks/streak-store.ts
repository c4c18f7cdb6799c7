import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookMemoryFolder } from "../checks/guard/hook-context.ts";
import type { HookCall } from "./call.ts";
import type { FailureStreak } from "./failure-streaks.ts";

const KEPT_MS = 24 * 60 * 60 * 1000;

const fileOf = ({ gitDir, session }: HookCall) =>
  gitDir && join(hookMemoryFolder(gitDir), `${session.replace(/[^\w-]/g, "_").slice(0, 200)}.json`);

/** A session's failures so far. A file that is missing or damaged counts as none. */
export function readStreaks(call: HookCall): FailureStreak[] {
  try {
    const streaks: unknown = JSON.parse(readFileSync(fileOf(call) ?? "", "utf8"));
    return Array.isArray(streaks) ? streaks : [];
  } catch {
    return [];
  }
}

/** Of two parallel calls one may overwrite the other, which only loses one failure from the count. */
export function saveStreaks(call: HookCall, streaks: FailureStreak[]): void {
  const file = fileOf(call);
  if (!file) return;
  if (streaks.length === 0) {
    if (existsSync(file)) rmSync(file, { force: true });
    return;
  }
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, JSON.stringify(streaks), { mode: 0o600 });
  renameSync(draft, file);
}

export function forgetOldSessions(gitDir: string): void {
  const folder = hookMemoryFolder(gitDir);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const written = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}
