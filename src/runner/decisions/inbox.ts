import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { Decision } from "../../core/run/events.ts";
import { readIfPresent, syncFolder, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

/** A decision on its way to the ledger. Only the lock's holder writes there, so everyone else leaves a file. */
export interface PendingDecision {
  id: string;
  decision: Decision;
  /** For `edit`: the plan's text when the person began, and when they finished. */
  edit?: { before: string; after: string };
}

export function postDecision({ inbox }: PlanPaths, pending: Omit<PendingDecision, "id">): string {
  const id = `${Date.now()}-${String(process.hrtime.bigint()).padStart(20, "0")}-${randomUUID().slice(0, 8)}`;
  writeDurably(join(inbox, `${id}.json`), JSON.stringify({ id, ...pending }));
  return id;
}

/** Oldest first. */
export function pendingDecisions({ inbox }: PlanPaths): PendingDecision[] {
  return (existsSync(inbox) ? readdirSync(inbox) : [])
    .filter((name) => name.endsWith(".json"))
    .sort()
    .flatMap((name) => readIfPresent(join(inbox, name)) ?? [])
    .map((text) => JSON.parse(text));
}

/** From here on it cannot be withdrawn. False if it just was. */
export function takeDecision({ inbox }: PlanPaths, id: string): boolean {
  try {
    renameSync(join(inbox, `${id}.json`), takenFile(inbox, id));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return existsSync(takenFile(inbox, id));
}

/** False if a run has taken it already. */
export function removeUntaken({ inbox }: PlanPaths, id: string): boolean {
  try {
    unlinkSync(join(inbox, `${id}.json`));
    syncFolder(inbox);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    return false;
  }
}

/** Synced, since an epic would take a decision that a power cut brought back for a person's new request. */
export function discardDecision({ inbox }: PlanPaths, id: string): void {
  for (const file of [join(inbox, `${id}.json`), takenFile(inbox, id)]) rmSync(file, { force: true });
  if (existsSync(inbox)) syncFolder(inbox);
}

const takenFile = (inbox: string, id: string) => join(inbox, `${id}.taken.json`);
