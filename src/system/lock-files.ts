import { linkSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Holder } from "./holder.ts";

// Each holder takes the next number, as `N.held`, and renames it to `N.free` at the end. The highest number
// counts and is never removed, so of all who find it free or dead only one can create the next.
const TURN = /^(\d+)\.(held|free)$/;

export interface Turn {
  number: number;
  path: string;
  /** `torn`: a file is linked into place whole, so only a power loss leaves it unreadable. */
  holder: Holder | "free" | "torn";
  writtenAt: number;
}

export function currentTurn(folder: string): Turn | undefined {
  const name = highest(folder);
  if (!name) return undefined;
  const path = join(folder, name);
  try {
    const holder = name.endsWith(".free") ? "free" : parseHolder(readFileSync(path, "utf8"));
    return { number: Number.parseInt(name, 10), path, holder, writtenAt: statSync(path).mtimeMs };
  } catch (error) {
    if (highest(folder) === name) throw error;
    return currentTurn(folder);
  }
}

/** False when another process was faster. The winner clears away the files of those before it. */
export function takeTurn(folder: string, number: number, holder: Holder): boolean {
  const name = `${number}.held`;
  const draft = join(folder, `${holder.token}.draft`);
  try {
    writeFileSync(draft, `${JSON.stringify(holder)}\n`);
    linkSync(draft, join(folder, name));
  } catch (error) {
    // ENOENT: the winner has cleared the draft away.
    if (["EEXIST", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  // After a long pause the number may be vacant only because later holders have cleared it away.
  if (highest(folder) !== name) return false;
  for (const other of readdirSync(folder)) {
    if (other !== name && !other.startsWith(holder.token)) rmSync(join(folder, other), { force: true });
  }
  return true;
}

export function endTurn(folder: string, number: number): void {
  renameSync(join(folder, `${number}.held`), join(folder, `${number}.free`));
}

function highest(folder: string): string | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })) return undefined;
  const rank = (name: string) => Number.parseInt(name, 10) + (name.endsWith(".free") ? 0.5 : 0);
  return readdirSync(folder)
    .filter((name) => TURN.test(name))
    .sort((a, b) => rank(b) - rank(a))[0];
}

function parseHolder(text: string): Holder | "torn" {
  try {
    const holder = JSON.parse(text) as Holder;
    return Number.isInteger(holder.pid) && typeof holder.token === "string" ? holder : "torn";
  } catch {
    return "torn";
  }
}
