import { statSync } from "node:fs";
import type { Timeline } from "../core/history.ts";
import { type AttributedEntry, type RecordedAttempt, readAttempts } from "../ledger/attempts.ts";
import type { Entry } from "../ledger/entry.ts";
import { readHistory } from "../ledger/read.ts";
import { timelineOf } from "../ledger/timeline.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { deathsOf, lockHolder } from "../system/lock.ts";
import { logFiles } from "./log-files.ts";

/** The one reading of a ledger behind the log, the diffs, the report and the page. */
export interface PlanHistory {
  attributed: AttributedEntry[];
  attempts: RecordedAttempt[];
  timeline: Timeline;
}

export function loadHistory(planPaths: PlanPaths): PlanHistory {
  const isLive = lockHolder(planPaths.lock)?.plan === planPaths.address;
  const { entries } = readHistory(planPaths);
  const read = readAttempts(entries, isLive);
  const timeline = timelineOf(read, isLive, (after, before) => lastAlive(planPaths, entries, after, before));
  return { ...read, timeline };
}

/** The watchdog notes when a run dies. If that died too, as in a power cut, the last write to a log must serve. */
function lastAlive(planPaths: PlanPaths, entries: Entry[], after: number, before: number): number {
  const isBetween = (time: number) => time >= after && time <= before;
  const death = deathsOf(planPaths.lock, planPaths.address).find(isBetween);
  if (death !== undefined) return death;
  const logs = logFiles(planPaths);
  const lastLogged = entries.findLast(({ seq, at }) => logs.has(seq) && Date.parse(at) <= after);
  const writes = (logs.get(lastLogged?.seq ?? 0) ?? []).map((path) => Math.floor(statSync(path).mtimeMs));
  return Math.max(after, ...writes.filter(isBetween));
}
