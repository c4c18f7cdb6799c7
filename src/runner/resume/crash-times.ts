import { join } from "node:path";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

const KEPT = 20;

/** The lock knows when a dead run ended only once, and the run that takes it over may be refused, or another plan's. */
export function noteCrashTime(planPaths: PlanPaths, endedAt: number): void {
  writeDurably(fileOf(planPaths), JSON.stringify([...timesIn(planPaths), endedAt].slice(-KEPT)));
}

/** When the run whose last event was at `lastEvent` ended. A file written later is a person's doing. */
export const crashTimeAfter = (planPaths: PlanPaths, lastEvent: number): number =>
  timesIn(planPaths).find((time) => time >= lastEvent) ?? Number.POSITIVE_INFINITY;

const fileOf = ({ lock }: PlanPaths) => join(lock, "crashes.json");
const timesIn = (planPaths: PlanPaths): number[] => JSON.parse(readIfPresent(fileOf(planPaths)) ?? "[]");
