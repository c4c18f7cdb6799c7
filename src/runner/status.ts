import { apply } from "../core/apply.ts";
import { objection } from "../core/decisions.ts";
import type { Plan } from "../core/plan.ts";
import type { State } from "../core/state.ts";
import { describe, resumeCommand, type Status } from "../core/status.ts";
import { fold, readHistory } from "../ledger/read.ts";
import { lockHolder } from "../process/lock.ts";
import { worktreeOf } from "./away.ts";
import { type FoundPlan, findPlanChanges, outlineOf, wasExposed } from "./find-plan.ts";
import { letters } from "./inbox.ts";
import type { Places } from "./places.ts";

export function statusAt(places: Places): Status {
  const { state, isLive, warnings } = currentState(places);
  return {
    ...describe(state, isLive),
    plan: places.planPath,
    resume: resumeCommand(state, places.planPath),
    worktree: worktreeOf(places),
    warnings,
  };
}

/** The state as the next run would find it, with the plan's edits and waiting decisions taken in. It writes nothing. */
export function currentState(places: Places): { state: State; isLive: boolean; warnings: Plan["warnings"] } {
  const isLive = lockHolder(places.lock)?.plan === places.planPath;
  const state = fold(readHistory(places).entries);
  // While an agent can reach the plan file, its ticks say nothing.
  const found = state.plan.pin && (isLive || wasExposed(state)) ? undefined : findPlanChanges(places, state);
  foresee(places, state, found);
  return { state, isLive, warnings: found?.document.plan.warnings ?? [] };
}

export function foresee(places: Places, state: State, found: FoundPlan | undefined): void {
  if (found?.isEdited) {
    apply(state, { type: "plan-read", pin: state.plan.pin, plan: outlineOf(found.document.plan, String) }, state.now);
  }
  for (const { id, decision } of letters(places)) {
    if (state.decisions.has(id) || objection(state, decision)) continue;
    apply(state, { type: "decided", id, decision, tree: state.files.tree }, state.now);
  }
}
