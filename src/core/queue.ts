import type { Ending } from "./run/events.ts";
import type { State } from "./run/state.ts";
import type { Verdict } from "./run/status.ts";

/** The first outranks the rest. */
const RANKING: Ending[] = ["INTERRUPTED", "WAITING", "BLOCKED", "INCOMPLETE", "COMPLETED"];

export const needsPerson = (verdict: Verdict): boolean => verdict === "WAITING" || verdict === "BLOCKED";

/**
 * The plans of a queue that are left to run, in order. One that was cut short goes first, because its work is in the
 * tree. A completed one is not run again: what has changed since is the work of the plans after it. But with
 * `hasOwnBranches` it has not changed, and its pull request may have a new review.
 */
export function nextInQueue<Plan>(plans: Plan[], verdictOf: (plan: Plan) => Verdict, hasOwnBranches = false): Plan[] {
  const verdicts = plans.map(verdictOf);
  const first = Math.max(verdicts.indexOf("INTERRUPTED"), 0);
  const left = (from: number, to: number) =>
    plans.slice(from, to).filter((_, at) => hasOwnBranches || verdicts[from + at] !== "COMPLETED");
  return [...left(first, plans.length), ...left(0, first)];
}

/** What a caller asks for once. A run that stays must not ask for it again each time that it goes on. */
export const AFTER_A_WAIT = { from: undefined, skipBlockers: false, again: false, acceptChanges: false } as const;

/**
 * Whether a plan has stopped at a gate whose checks fail. Its committed phases stay in the tree, so the next plan of a
 * queue may find those checks red before any work.
 */
export const leftGateRed = ({ tasks }: State): boolean =>
  [...tasks.values()].some(({ repair, state }) => repair?.source === "checks" && state !== "done");

/** The verdict of several plans together. One that never got its turn is incomplete. */
export function highestVerdict(verdicts: Verdict[]): Ending {
  const endings = verdicts.map((verdict) => (verdict === "PENDING" || verdict === "RUNNING" ? "INCOMPLETE" : verdict));
  return RANKING.find((ending) => endings.includes(ending)) ?? "COMPLETED";
}
