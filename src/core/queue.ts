import type { Ending } from "./run/events.ts";
import type { Verdict } from "./run/status.ts";

/** The first outranks the rest. */
const RANKING: Ending[] = ["INTERRUPTED", "WAITING", "BLOCKED", "INCOMPLETE", "COMPLETED"];

export const needsPerson = (verdict: Verdict): boolean => verdict === "WAITING" || verdict === "BLOCKED";

/**
 * The plans of a queue that are left to run, in order. One that was cut short goes first, because its work is in the
 * tree. A completed one is not run again: what has changed since is the work of the plans after it.
 */
export function nextInQueue<Plan>(plans: Plan[], verdictOf: (plan: Plan) => Verdict): Plan[] {
  const verdicts = plans.map(verdictOf);
  const first = Math.max(verdicts.indexOf("INTERRUPTED"), 0);
  const left = (from: number, to: number) =>
    plans.slice(from, to).filter((_, at) => verdicts[from + at] !== "COMPLETED");
  return [...left(first, plans.length), ...left(0, first)];
}

/** The verdict of several plans together. One that never got its turn is incomplete. */
export function highestVerdict(verdicts: Verdict[]): Ending {
  const endings = verdicts.map((verdict) => (verdict === "PENDING" || verdict === "RUNNING" ? "INCOMPLETE" : verdict));
  return RANKING.find((ending) => endings.includes(ending)) ?? "COMPLETED";
}
