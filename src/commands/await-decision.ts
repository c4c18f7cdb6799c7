import { statSync } from "node:fs";
import { PawlError } from "../core/errors.ts";
import { fold, readHistory } from "../ledger/read.ts";
import { discardDecision, pendingDecisions } from "../runner/decisions/inbox.ts";
import { statusAt } from "../runner/start/current-state.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { lockHolder } from "../system/lock.ts";
import { sleepUntil } from "../system/sleep.ts";

export interface Wait {
  signal: AbortSignal;
  /** Epoch milliseconds. */
  until?: number;
  /** Ends the wait for a reason that no plan shows, such as a reply on an issue. */
  isOver?(): boolean;
  /** Whether a person has dealt with this plan elsewhere, as on its pull request. */
  hasNews?(planPaths: PlanPaths): boolean;
  /** The decisions that have ended a wait already. One that no run can take must not end every later wait. */
  seen?: Set<string>;
}

/**
 * Waits, with no lock on the working tree, until a person has dealt with one of these plans.
 * Gives those that can go on, or nothing if the wait was stopped, interrupted or ran out.
 */
export async function awaitDecision(plans: PlanPaths[], wait: Wait): Promise<PlanPaths[] | undefined> {
  const { signal, until = Number.POSITIVE_INFINITY, isOver = () => false, seen = new Set() } = wait;
  const watched = plans.map((planPaths) => ({ planPaths, isUnblockedByEdit: watchBlockers(planPaths) }));
  let decided: PlanPaths[] = [];
  let isStopped = false;
  await sleepUntil(until, signal, () => {
    isStopped = takeStops(plans);
    decided = watched
      .filter(
        ({ planPaths, isUnblockedByEdit }) =>
          pendingDecisions(planPaths).some(({ id }) => !seen.has(id)) ||
          isUnblockedByEdit() ||
          wait.hasNews?.(planPaths),
      )
      // Another plan may have been started in the working tree meanwhile.
      .flatMap(({ planPaths }) => (lockHolder(planPaths.lock) ? [] : planPaths));
    return isStopped || decided.length > 0 || isOver();
  });
  for (const { id } of decided.flatMap(pendingDecisions)) seen.add(id);
  return isStopped || signal.aborted || Date.now() >= until ? undefined : decided;
}

/** Takes any `stop` out of these plans' inboxes, and says whether there was one. */
export function takeStops(plans: PlanPaths[]): boolean {
  const stops = plans.flatMap((planPaths) =>
    pendingDecisions(planPaths).flatMap(({ id, decision }) => (decision.kind === "stop" ? { planPaths, id } : [])),
  );
  for (const { planPaths, id } of stops) discardDecision(planPaths, id);
  return stops.length > 0;
}

/** Ticking or deleting a blocked task is a decision too. Any other edit may be one of many, and starts nothing. */
function watchBlockers(planPaths: PlanPaths): () => boolean {
  const modified = () => statSync(planPaths.plan, { throwIfNoEntry: false })?.ctimeMs;
  const blocked = () => {
    try {
      return statusAt(planPaths).tasks.flatMap(({ id, block }) => (block ? id : []));
    } catch (error) {
      // The file may be half edited.
      if (error instanceof PawlError) return undefined;
      throw error;
    }
  };
  // From the ledger, because the file may have been edited already.
  const before = [...fold(readHistory(planPaths).entries).tasks.values()].flatMap(({ id, block }) => (block ? id : []));
  let known: number | undefined;
  let isUnblocked = false;
  return () => {
    if (modified() === known) return isUnblocked;
    known = modified();
    const now = blocked() ?? before;
    isUnblocked = before.some((id) => !now.includes(id));
    return isUnblocked;
  };
}
