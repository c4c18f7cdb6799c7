import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { PawlError } from "../core/errors.ts";
import { writeDurably } from "../ledger/disk.ts";
import { fold, readHistory } from "../ledger/read.ts";
import { readPlan } from "../plan/document.ts";
import { loadPlanText } from "../plan/load.ts";
import { lockHolder } from "../process/lock.ts";
import type { Uptake } from "./decide.ts";
import { wasExposed } from "./find-plan.ts";
import { letters, post } from "./inbox.ts";
import { locatePlan, type PlanAddress } from "./locate.ts";
import { pinnedPlan } from "./pins.ts";
import type { Places } from "./places.ts";

/** Lets a person edit a copy of the plan, because during a run an edit to the file itself looks like an agent's. */
export async function editPlan(address: PlanAddress, editor: (file: string) => void): Promise<Uptake> {
  const places = await locatePlan(address, "look");
  const waiting = letters(places).findLast(({ edit }) => edit)?.edit?.after;
  const before = waiting ?? guardedText(places) ?? loadPlanText(places.plan);
  const copy = join(places.store, "edits", String(Date.now()), basename(places.plan));
  writeDurably(copy, before);
  editor(copy);
  const after = readBack(places, copy);

  const isDirect = !waiting && guardedText(places) === undefined && loadPlanText(places.plan) === before;
  if (after !== before && isDirect) writeDurably(places.plan, after);
  else if (after !== before) post(places, { decision: { kind: "edit" }, edit: { before, after } });
  rmSync(join(copy, ".."), { recursive: true });
  if (after === before) return "needless";
  return !isDirect && isLive(places) ? "live-run" : "next-run";
}

const isLive = ({ lock, planPath }: Places) => lockHolder(lock)?.plan === planPath;

/** pawl's own copy, while an agent may have been at the file. */
function guardedText(places: Places): string | undefined {
  const state = fold(readHistory(places).entries);
  return isLive(places) || wasExposed(state) ? pinnedPlan(places, state)?.text() : undefined;
}

function readBack({ planPath }: Places, copy: string): string {
  try {
    return readPlan(loadPlanText(copy), { path: planPath }).text();
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    throw new PawlError("usage", error.message, ...error.hints, `The plan is unchanged. Your edit is kept as ${copy}`);
  }
}
