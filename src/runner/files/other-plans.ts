// While one plan of a queue runs, its agents can reach the files of the others. A copy of each, which outlasts a
// crash, says which ticks were there before.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { readPlan } from "../../plan/document.ts";
import { removeNewTicks } from "../../plan/new-ticks.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

const copyOf = ({ store }: PlanPaths) => join(store, "guarded-plan");

/** Nobody can tick a box in `plans` while `act` runs. If it fails, that holds until each of them is next run. */
export async function withTicksGuarded<Value>(plans: PlanPaths[], act: () => Promise<Value>): Promise<Value> {
  for (const plan of plans) {
    undoTicks(plan);
    writeDurably(copyOf(plan), readIfPresent(plan.plan) ?? "");
  }
  const value = await act();
  for (const plan of plans) {
    undoTicks(plan);
    endGuard(plan);
  }
  return value;
}

export const endGuard = (plan: PlanPaths): void => rmSync(copyOf(plan), { force: true });

/** Takes the new ticks out of a guarded plan's file in `root`, and keeps any other edit. Gives a sentence if it did. */
export function undoTicks(plan: PlanPaths, root = plan.root): string[] {
  const file = join(root, plan.planPath);
  const found = readIfPresent(file);
  const text = found && withoutGuardedTicks(plan, found);
  if (!text || text === found) return [];
  writeDurably(file, text);
  return [`Undid the new ticks in ${plan.address}, which is another plan of the queue.`];
}

/** `text`, less the ticks that were made while the plan was guarded. */
export function withoutGuardedTicks(plan: PlanPaths, text: string): string {
  const copy = readIfPresent(copyOf(plan));
  if (!copy || copy === text) return text;
  try {
    const before = readPlan(copy, { path: plan.address }).plan.tasks;
    const document = readPlan(text, { path: plan.address, pinned: before });
    // The copy may be from a branch that lacks the plan's own work.
    removeNewTicks(document, [...before, ...fold(readHistory(plan).entries).tasks.values()]);
    return document.text();
  } catch (error) {
    // The plan's own run reports what is wrong with it.
    if (error instanceof PawlError) return text;
    throw error;
  }
}
