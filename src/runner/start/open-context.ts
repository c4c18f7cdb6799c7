import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Event } from "../../core/run/events.ts";
import type { Entry } from "../../ledger/entry.ts";
import { Ledger } from "../../ledger/ledger.ts";
import { missingFromProgress, toProgress } from "../../ledger/progress.ts";
import { syncFolder } from "../../system/disk.ts";
import { acquireLock } from "../../system/lock.ts";
import { openSupervisor } from "../../system/supervisor.ts";
import type { Supervisor } from "../../system/supervisor-types.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import type { RunContext } from "../context.ts";
import { artifactsOf } from "../files/artifacts.ts";
import { frozenFiles } from "../files/frozen-files.ts";
import { ManagedFiles } from "../files/managed-files.ts";
import { endGuard } from "../files/other-plans.ts";
import { caveatsOfEdit } from "../files/proposals.ts";
import { noteCrashTime } from "../resume/crash-times.ts";
import { putBackSwapped } from "../resume/swap-journal.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import { rememberPlan } from "./locate.ts";
import { sandboxFlag, sandboxIfWanted } from "./open-sandbox.ts";
import type { WorkOptions } from "./options.ts";
import type { PlanPaths } from "./plan-paths.ts";
import { type ResolvedAgents, resolveAgents } from "./resolve-agents.ts";

export interface LockedRun {
  inputs: Inputs;
  resolvedAgents: ResolvedAgents;
  supervisor: Supervisor;
  afterCrash: boolean;
}

/** Holds the working tree while `act` runs. However that ends, no process is left and the lock is free. */
export async function withLock<Value>(
  planPaths: PlanPaths,
  options: WorkOptions,
  act: (locked: LockedRun) => Promise<Value>,
) {
  // Bad input to a first run leaves not even a lock behind.
  const early = existsSync(planPaths.lock) ? undefined : await readInputs(planPaths, options);
  const lock = await acquireLock(planPaths.lock, { plan: planPaths.address }).catch(explainDisk);
  try {
    if (lock.previous) noteCrashTime(planPaths, lock.previous.endedAt);
    const recovered = await putBackSwapped(planPaths, options.env ?? process.env);
    if (recovered) options.onActivity?.(recovered);
    const inputs = early && !existsSync(planPaths.ledger) ? early : await readInputs(planPaths, options);
    const flag = sandboxFlag(inputs.state, options.sandbox);
    const sandbox = await sandboxIfWanted({ ...inputs, repository: planPaths.repository }, flag);
    const supervisor = openSupervisor({ mask: inputs.mask, token: lock.token, endedFile: lock.endedFile, sandbox });
    try {
      const resolvedAgents = await resolveAgents(inputs, supervisor, options);
      return await act({ inputs, resolvedAgents, supervisor, afterCrash: !!lock.previous || !inputs.state.run.ended });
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
export async function withRunContext<Value>(
  locked: LockedRun,
  options: WorkOptions,
  act: (context: RunContext) => Promise<Value>,
) {
  const { inputs, resolvedAgents, supervisor, afterCrash } = locked;
  const { planPaths, env, mask, settings, history, found, checks, rules, otherPlans } = inputs;
  const { repository, slug, store } = planPaths;
  rememberPlan(planPaths);
  const captured = {
    own: inputs.own,
    artifacts: artifactsOf(found.document.plan),
    isFrozen: frozenFiles(planPaths, () => ledger.state, options),
  };
  const workspace = await openWorkspace({ repository, env, slug, dir: store, supervisor, afterCrash, ...captured });
  const managed: ManagedFiles = new ManagedFiles(planPaths, found.document, (path, aside) => {
    const caveats = caveatsOfEdit(planPaths, managed.document, path, aside);
    if (caveats.length > 0)
      record({ type: "noted", caveats: caveats.map(({ kind, text }) => ({ kind, text: mask(text) })) });
  });
  const ledger = new Ledger(planPaths.ledger, history, inputs.state);
  // A run that died between a rename and its sync left a file that looks written, and would not outlast a power cut.
  const folders = [dirname(planPaths.plan), dirname(planPaths.progress), store, join(store, "pins"), planPaths.inbox];
  if (afterCrash) for (const folder of folders.filter((each) => existsSync(each))) syncFolder(folder);
  const unannounced: Entry[] = [];
  function record(event: Event): void {
    const { entry, line } = ledger.append(event, Date.now());
    managed.append(planPaths.progress, toProgress(entry, line));
    options.onEvent?.(entry);
    if (options.afterEvent) unannounced.push(entry);
  }
  try {
    managed.replacePlan(found.document);
    endGuard(planPaths);
    managed.append(planPaths.progress, missingFromProgress(managed.textOf(planPaths.progress) ?? "", history.entries));
    return await act({
      ...{ planPaths, otherPlans, env, mask, settings, checks, rules, repository, managed, workspace, supervisor },
      snapshotRef: "snapshots",
      recorded: () => ledger.state.files,
      state: ledger.state,
      agents: resolvedAgents.agents,
      routeOf: resolvedAgents.routeOf,
      remedies: new Set(),
      passes: new Map(),
      jobWorktrees: new Map(),
      signal: options.signal ?? new AbortController().signal,
      record,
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
