import { join } from "node:path";
import { readIfPresent, writeDurably } from "../../ledger/disk.ts";
import type { Places } from "../places.ts";

const KEPT = 20;

/** The lock knows when a dead run ended only once, and the run that takes it over may be refused, or another plan's. */
export function noteCrashTime(places: Places, endedAt: number): void {
  writeDurably(fileOf(places), JSON.stringify([...timesIn(places), endedAt].slice(-KEPT)));
}

/** When the run whose last event was at `lastEvent` ended. A file written later is a person's doing. */
export const crashTimeAfter = (places: Places, lastEvent: number): number =>
  timesIn(places).find((time) => time >= lastEvent) ?? Number.POSITIVE_INFINITY;

const fileOf = ({ lock }: Places) => join(lock, "crashes.json");
const timesIn = (places: Places): number[] => JSON.parse(readIfPresent(fileOf(places)) ?? "[]");
