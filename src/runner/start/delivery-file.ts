import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Delivery } from "../../core/run/delivery.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "./plan-paths.ts";

const fileOf = ({ store }: PlanPaths) => join(store, "delivery.json");

export const readDelivery = (planPaths: PlanPaths): Delivery | undefined =>
  JSON.parse(readIfPresent(fileOf(planPaths)) ?? "null") ?? undefined;

export function writeDelivery(planPaths: PlanPaths, delivery: Delivery): void {
  const text = JSON.stringify(delivery);
  if (readIfPresent(fileOf(planPaths)) !== text) writeDurably(fileOf(planPaths), text);
}

/** Does nothing for a plan that has no branch yet. */
export function amendDelivery(planPaths: PlanPaths, changes: Partial<Delivery>): void {
  const known = readDelivery(planPaths);
  if (known) writeDelivery(planPaths, { ...known, ...changes });
}

export function forgetDelivery(planPaths: PlanPaths): void {
  rmSync(fileOf(planPaths), { force: true });
}
