import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { readPlan } from "../../plan/document.ts";
import { loadPlanText } from "../../plan/load.ts";
import { writeDurably } from "../../system/disk.ts";
import { lockHolder } from "../../system/lock.ts";
import { pinnedPlan } from "../files/pins.ts";
import { locatePlan, type PlanAddress } from "../start/locate.ts";
import { wasExposed } from "../start/plan-changes.ts";
import type { PlanPaths } from "../start/plan-paths.ts";
import { reservationOf } from "../start/reservation.ts";
import { pendingDecisions, postDecision } from "./inbox.ts";
import type { Uptake } from "./record-decision.ts";

/** Lets a person edit a copy of the plan, because during a run an edit to the file itself looks like an agent's. */
export async function editPlan(address: PlanAddress, editor: (file: string) => void): Promise<Uptake> {
  const planPaths = await locatePlan(address, "look");
  const waiting = pendingDecisions(planPaths).findLast(({ edit }) => edit)?.edit?.after;
  const before = waiting ?? guardedText(planPaths) ?? loadPlanText(planPaths.plan);
  const copy = join(planPaths.store, "edits", String(Date.now()), basename(planPaths.plan));
  writeDurably(copy, before);
  editor(copy);
  const after = readBack(planPaths, copy);

  // A run that stays wakes for what is in the inbox.
  const isAwaited = reservationOf(planPaths) === "stay";
  const isDirect =
    !waiting && !isAwaited && guardedText(planPaths) === undefined && loadPlanText(planPaths.plan) === before;
  if (after !== before && isDirect) writeDurably(planPaths.plan, after);
  else if (after !== before) postDecision(planPaths, { decision: { kind: "edit" }, edit: { before, after } });
  rmSync(join(copy, ".."), { recursive: true });
  if (after === before) return "needless";
  return !isDirect && (isAwaited || isLive(planPaths)) ? "live-run" : "next-run";
}

const isLive = ({ lock, address }: PlanPaths) => lockHolder(lock)?.plan === address;

/** pawl's own copy, while an agent may have been at the file. */
function guardedText(planPaths: PlanPaths): string | undefined {
  const state = fold(readHistory(planPaths).entries);
  return isLive(planPaths) || wasExposed(state) ? pinnedPlan(planPaths, state)?.text() : undefined;
}

function readBack({ address }: PlanPaths, copy: string): string {
  try {
    return readPlan(loadPlanText(copy), { path: address }).text();
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    throw new PawlError("usage", error.message, ...error.hints, `The plan is unchanged. Your edit is kept as ${copy}`);
  }
}
