import type { Timeline } from "../core/history.ts";
import type { Entry } from "./entry.ts";

/** The latest time, between two in epoch milliseconds, at which a run that died is known to have been alive. */
export type LastAlive = (after: number, before: number) => number;

/** How long pawl had run at each entry. A run that was killed counts until its death, and not until the next run. */
export function runningClock(entries: readonly Entry[], isLive: boolean, lastAlive: LastAlive) {
  const late = writtenByNextRun(entries);
  let [ms, since, isRunning] = [0, 0, false];
  function advance(to: number): void {
    if (isRunning) ms += Math.max(0, to - since);
    since = to;
  }

  const readings = entries.map((entry) => {
    const at = Date.parse(entry.at);
    const nextRun = isRunning ? late.get(entry) : undefined;
    const death = nextRun === undefined ? Infinity : lastAlive(since, nextRun);
    // A run that waited for a job may have written a result itself, as its last entry.
    if (death < at || (nextRun !== undefined && entry.type === "run-started")) {
      advance(death);
      isRunning = false;
    }
    advance(at);
    if (entry.type === "run-started" || entry.type === "run-ended") isRunning = entry.type === "run-started";
    return ms;
  });
  if (isRunning && !isLive) advance(lastAlive(since, Number.POSITIVE_INFINITY));
  const last: Timeline["last"] = { at: entries.length > 0 ? new Date(since).toISOString() : "", ms };
  return { readings, last };
}

const SETTLING = ["abandoned", "noted", "jobs-ended", "commit-ended", "save-ended", "restore-ended"];

/** A run closes what a crash left open, and only then says that it has started. Gives that time for each such entry. */
function writtenByNextRun(entries: readonly Entry[]): Map<Entry, number> {
  const late = new Map<Entry, number>();
  let started: number | undefined;
  for (const entry of entries.toReversed()) {
    const settles = SETTLING.includes(entry.type) || entry.outcome === "interrupted";
    if (entry.type === "run-started") started = Date.parse(entry.at);
    else if (!settles) started = undefined;
    if (started !== undefined) late.set(entry, started);
  }
  return late;
}
