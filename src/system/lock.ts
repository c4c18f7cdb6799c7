import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { uptime } from "node:os";
import { join, resolve } from "node:path";
import { PawlError } from "../core/errors.ts";
import { readIfPresent } from "./disk.ts";
import { type Holder, holdLivenessPipe, judge, type Place, thisPlace } from "./holder.ts";
import { currentTurn, endTurn, type Turn, takeTurn } from "./lock-files.ts";
import { identify } from "./process-table.ts";
import { endTree, markOf } from "./process-tree.ts";

export interface Lock {
  /** For `openSupervisor`, as is `endedFile`. */
  token: string;
  endedFile: string;
  /** The last holder died. None of its processes can have written a file after `endedAt`, in epoch ms. */
  previous?: { endedAt: number };
  release(): void;
}

const lockFolder = (dir: string) => resolve(dir, "lock");
const endedFileOf = (folder: string, token: string) => join(folder, `${token}.ended`);
const deathsFileOf = (folder: string) => join(folder, "..", "deaths");
const livenessPipeOf = (folder: string, token: string) => join(folder, `${token}.alive`);

/** Takes the one lock of `dir`, from a dead holder if need be. */
export async function acquireLock(dir: string, about: { plan: string }): Promise<Lock> {
  const folder = lockFolder(dir);
  for (;;) {
    mkdirSync(folder, { recursive: true });
    const here = thisPlace(folder);
    const turn = currentTurn(folder);
    // Before the turn is taken, so that a crash here does not lose the dead holder's token.
    const endedAt = turn && (await outlast(turn, here, folder));
    const number = (turn?.number ?? 0) + 1;
    const token = randomUUID();
    const closeLivenessPipe = holdLivenessPipe(livenessPipeOf(folder, token));
    const letGo = () => {
      closeLivenessPipe();
      rmSync(livenessPipeOf(folder, token), { force: true });
    };
    if (!takeTurn(folder, number, { ...identify(process.pid), ...here, token, plan: about.plan })) {
      letGo();
      continue;
    }
    let held = true;
    const release = () => {
      if (!held) return;
      held = false;
      try {
        endTurn(folder, number);
        letGo();
      } catch {
        // The lock of a dead process is taken over anyway.
      }
    };
    return { token, endedFile: endedFileOf(folder, token), release, ...(endedAt ? { previous: { endedAt } } : {}) };
  }
}

/** Who holds the lock, unless known to be dead. The pid may be one of another machine or container. */
export function lockHolder(dir: string): { pid: number; plan: string } | undefined {
  const folder = lockFolder(dir);
  const holder = currentTurn(folder)?.holder;
  if (typeof holder !== "object") return undefined;
  const verdict = judge(holder, thisPlace(folder), livenessPipeOf(folder, holder.token));
  return verdict === "dead" ? undefined : { pid: holder.pid, plan: holder.plan };
}

/** When the holders that ran `plan` died, in epoch ms, as far as their watchdogs saw it. */
export function deathsOf(dir: string, plan: string): number[] {
  const folder = lockFolder(dir);
  const holder = currentTurn(folder)?.holder;
  const latest = typeof holder === "object" ? deathNoteOf(folder, holder) : "";
  const notes = `${readIfPresent(deathsFileOf(folder)) ?? ""}${latest}`.split("\n");
  return notes.filter((note) => note.replace(/^\d+ /, "") === plan).map((note) => Number.parseInt(note, 10));
}

function deathNoteOf(folder: string, { token, plan }: Holder): string {
  const stamp = statSync(endedFileOf(folder, token), { throwIfNoEntry: false });
  return stamp ? `${Math.ceil(stamp.mtimeMs)} ${plan}\n` : "";
}

/** Refuses a holder that may be alive. Of a dead one it ends what is left, and tells when the last of it ended. */
async function outlast({ holder, path, writtenAt }: Turn, here: Place, folder: string): Promise<number | undefined> {
  if (holder === "free") return undefined;
  const bootedAt = Math.round(Date.now() - uptime() * 1000);
  const bootOrNow = writtenAt < bootedAt ? bootedAt : now();
  if (holder === "torn") return bootOrNow;
  const verdict = judge(holder, here, livenessPipeOf(folder, holder.token));
  if (verdict !== "dead") throw refusal(holder, verdict, path);

  const rebooted = holder.boot !== here.boot;
  const left = rebooted ? "none" : await endTree({ mark: markOf(holder.token), since: holder.started, roots: [] });
  const stamp = statSync(endedFileOf(folder, holder.token), { throwIfNoEntry: false });
  // The next holder clears the stamp away.
  if (stamp) appendFileSync(deathsFileOf(folder), deathNoteOf(folder, holder));
  if (stamp && left === "none") return Math.ceil(stamp.mtimeMs);
  return rebooted ? bootOrNow : now();
}

/** Rounded up, as file times have fractions of a millisecond. */
const now = () => Date.now() + 1;

function refusal({ pid, plan, host }: Holder, verdict: "alive" | "unknown", path: string): PawlError {
  if (verdict === "alive") {
    return new PawlError(
      "locked",
      `Another pawl (pid ${pid}) is running ${plan} in this working tree.`,
      "Follow it with `pawl status`, or end it with `pawl stop`.",
      "If it was suspended with Ctrl-Z, `fg` in its terminal continues it.",
    );
  }
  return new PawlError(
    "locked",
    `A pawl on ${host} (pid ${pid}) started ${plan} in this working tree, and cannot be seen from here.`,
    `Run the same command on ${host}. If that run is over for certain, remove ${path}.`,
  );
}
