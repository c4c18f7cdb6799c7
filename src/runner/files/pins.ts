import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { State } from "../../core/run/state.ts";
import { type PlanDocument, readPlan } from "../../plan/document.ts";
import { unwrittenPlan } from "../../plan/fixed.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 24);

/** Keeps a copy of `text` beside the ledger, and gives the name by which the ledger can refer to it. */
export function pin({ store }: PlanPaths, text: string): string {
  const name = digest(text);
  const path = join(store, "pins", name);
  if (!existsSync(path)) writeDurably(path, text);
  return name;
}

export const readPin = ({ store }: PlanPaths, name: string | null): string | undefined =>
  name ? readIfPresent(join(store, "pins", name)) : undefined;

/** The ids go with the text, because a task with no label has its id from nowhere else. */
export function pinPlan(planPaths: PlanPaths, document: PlanDocument): string {
  const ids = document.plan.tasks.map(({ id, title }) => ({ id, title }));
  return pin(planPaths, JSON.stringify({ text: document.text(), ids }));
}

/** Whether the file is the pinned plan as pawl last wrote it, which is far quicker to tell than what the file says. */
export const isAsWritten = ({ store, plan: file }: PlanPaths, { plan }: State): boolean =>
  plan.digest === digest(readIfPresent(file) ?? "") && existsSync(join(store, "pins", plan.pin));

/** The plan as pawl last wrote it. A fresh clone has no pins, and so no such plan. */
export function pinnedPlan(planPaths: PlanPaths, { plan }: State): PlanDocument | undefined {
  const pinned = readPin(planPaths, plan.pin);
  if (pinned === undefined) return undefined;
  const { text, ids } = JSON.parse(pinned);
  if (text === "") return unwrittenPlan();
  const document = readPlan(text, { path: planPaths.address, pinned: ids });
  document.apply(plan.written);
  return document;
}
