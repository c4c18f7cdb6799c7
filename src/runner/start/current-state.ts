import { existsSync } from "node:fs";
import type { Plan } from "../../core/plan.ts";
import { apply } from "../../core/run/apply.ts";
import { objection } from "../../core/run/decisions.ts";
import { withDelivery } from "../../core/run/delivery.ts";
import type { State } from "../../core/run/state.ts";
import { describe, resumeCommand, type Status } from "../../core/run/status.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { readIfPresent } from "../../system/disk.ts";
import { lockHolder } from "../../system/lock.ts";
import { plainHead } from "../../workspace/repository.ts";
import { pendingDecisions } from "../decisions/inbox.ts";
import { digest, isAsWritten } from "../files/pins.ts";
import { readDelivery } from "./delivery-file.ts";
import { type FoundPlan, findPlanChanges, outlineOf, wasExposed } from "./plan-changes.ts";
import { type PlanPaths, swapJournalOf } from "./plan-paths.ts";
import { worktreeOf } from "./plan-worktree.ts";
import { reservationOf } from "./reservation.ts";

const SWAPPED =
  "pawl was stopped while it had other versions of some files in the checkout. Resume before you commit: that puts yours back.";

export function statusAt(planPaths: PlanPaths, { state, isLive, warnings } = currentState(planPaths)): Status {
  const status = describe(state, isLive);
  const { gate } = status;
  // A draft that was edited by hand is another draft.
  const draft = gate && readIfPresent(gate.stage === "plan" ? planPaths.plan : planPaths.discovery);
  const own: Status = {
    ...status,
    gate: gate && { ...gate, id: `${gate.id}/${digest(draft ?? "")}` },
    pendingDecisions: pendingDecisions(planPaths).map(({ id, decision }) => ({ id, decision })),
    reserved: reservationOf(planPaths),
    plan: planPaths.planPath,
    resume: resumeCommand(state, planPaths.address),
    worktree: worktreeOf(planPaths),
    warnings,
    hints: !isLive && existsSync(swapJournalOf(planPaths)) ? [SWAPPED, ...status.hints] : status.hints,
  };
  const delivery = state.run.settings.forPull && readDelivery(planPaths);
  return delivery ? withDelivery(own, delivery, plainHead(planPaths)) : own;
}

/** The state as the next run would find it, with the plan's edits and waiting decisions taken in. It writes nothing. */
export function currentState(planPaths: PlanPaths): { state: State; isLive: boolean; warnings: Plan["warnings"] } {
  const isLive = lockHolder(planPaths.lock)?.plan === planPaths.address;
  const state = fold(readHistory(planPaths).entries);
  // While an agent can reach the plan file, its ticks say nothing.
  const isReachable = isLive || wasExposed(state);
  const isOnlyOnItsBranch = state.run.settings.forPull && !existsSync(planPaths.plan);
  const found =
    state.plan.pin && (isReachable || isOnlyOnItsBranch || isAsWritten(planPaths, state))
      ? undefined
      : findPlanChanges(planPaths, state);
  applyPendingEdits(planPaths, state, found);
  return { state, isLive, warnings: found?.document.plan.warnings ?? [] };
}

export function applyPendingEdits(planPaths: PlanPaths, state: State, found: FoundPlan | undefined): void {
  if (found?.isEdited) {
    apply(state, { type: "plan-read", pin: state.plan.pin, plan: outlineOf(found.document.plan, String) }, state.now);
  }
  for (const { id, decision } of pendingDecisions(planPaths)) {
    if (state.decisions.has(id) || objection(state, decision)) continue;
    apply(state, { type: "decided", id, decision, tree: state.files.tree }, state.now);
  }
}
