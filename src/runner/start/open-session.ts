import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { syncFolder } from "../../ledger/disk.ts";
import type { Entry } from "../../ledger/entry.ts";
import { Ledger } from "../../ledger/ledger.ts";
import { missingFromProgress, toProgress } from "../../ledger/progress.ts";
import { acquireLock } from "../../process/lock.ts";
import { openSupervisor } from "../../process/supervisor.ts";
import type { Supervisor } from "../../process/supervisor-types.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import { artifactsOf } from "../artifacts.ts";
import { rememberPlan } from "../locate.ts";
import { OwnFiles } from "../own-files.ts";
import type { Places } from "../places.ts";
import { noteCrashTime } from "../resume/crash-times.ts";
import type { Session } from "../session.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import type { WorkOptions } from "./options.ts";
import { openRoster, type Roster } from "./roster.ts";

export interface Held {
  inputs: Inputs;
  roster: Roster;
  supervisor: Supervisor;
  afterCrash: boolean;
}

/** Holds the working tree while `act` runs. However that ends, no process is left and the lock is free. */
export async function withLock<Value>(places: Places, options: WorkOptions, act: (held: Held) => Promise<Value>) {
  // Bad input to a first run leaves not even a lock behind.
  const early = existsSync(places.lock) ? undefined : await readInputs(places, options);
  const lock = await acquireLock(places.lock, { plan: places.planPath }).catch(explainDisk);
  try {
    if (lock.previous) noteCrashTime(places, lock.previous.endedAt);
    const inputs = early && !existsSync(places.ledger) ? early : await readInputs(places, options);
    const supervisor = openSupervisor({ mask: inputs.mask, token: lock.token, endedFile: lock.endedFile });
    try {
      const roster = await openRoster(inputs, supervisor, options);
      return await act({ inputs, roster, supervisor, afterCrash: !!lock.previous || !inputs.state.run.ended });
    } finally {
      await supervisor.close();
    }
  } catch (error) {
    return explainDisk(error);
  } finally {
    lock.release();
  }
}

/** Opens the ledger for writing, and brings the plan and `progress.md` into line with it. */
export async function withSession<Value>(held: Held, options: WorkOptions, act: (session: Session) => Promise<Value>) {
  const { inputs, roster, supervisor, afterCrash } = held;
  const { places, env, mask, settings, history, found, checks, rules } = inputs;
  const { repository, slug, store } = places;
  rememberPlan(places);
  const captured = { own: inputs.own, artifacts: artifactsOf(found.document.plan) };
  const workspace = await openWorkspace({ repository, env, slug, dir: store, supervisor, afterCrash, ...captured });
  const own = new OwnFiles(places, found.document);
  const ledger = new Ledger(places.ledger, history);
  // A run that died between a rename and its sync left a file that looks written, and would not outlast a power cut.
  const folders = [dirname(places.plan), dirname(places.progress), store, join(store, "pins"), places.inbox];
  if (afterCrash) for (const folder of folders.filter((each) => existsSync(each))) syncFolder(folder);
  const unannounced: Entry[] = [];
  try {
    own.replacePlan(found.document);
    own.append(places.progress, missingFromProgress(own.textOf(places.progress) ?? "", history.entries));
    return await act({
      ...{ places, env, mask, settings, checks, rules, own, workspace, supervisor },
      state: ledger.state,
      agents: roster.agents,
      routeOf: roster.routeOf,
      remedies: new Set(),
      passes: new Map(),
      benches: new Map(),
      signal: options.signal ?? new AbortController().signal,
      record(event) {
        const entry = ledger.append(event, Date.now());
        own.append(places.progress, toProgress(entry));
        options.onEvent?.(entry);
        if (options.afterEvent) unannounced.push(entry);
      },
      async announce() {
        for (const entry of unannounced.splice(0)) await options.afterEvent?.(entry);
      },
      showActivity: (text, task) => options.onActivity?.(text, task),
      showCheck: (name, result) => options.onCheck?.(name, result),
    });
  } finally {
    ledger.close();
  }
}

const DISK_FAULTS: Record<string, [cause: string, fix: string]> = {
  ENOSPC: ["The disk is full.", "Free some space"],
  EDQUOT: ["The disk quota is used up.", "Free some space"],
  EFBIG: ["A file has reached the size limit.", "Raise the limit"],
  EROFS: ["The disk is read-only.", "Make it writable"],
  EACCES: ["A file cannot be read or written.", "Correct its permissions"],
  EIO: ["The disk reported an error.", "Check the disk"],
};

function explainDisk(error: unknown): never {
  const { code = "", message } = error as NodeJS.ErrnoException;
  const [cause, fix] = DISK_FAULTS[code] ?? [];
  if (!cause) throw error;
  throw new PawlError("fault", `${cause} (${message})`, `${fix}, and run the same command. The state is whole.`);
}
