import { type Budget, remaining, type Spend, spendOf, totalSpend } from "../budget.ts";
import { attemptOf, conversationHolder } from "./attempt.ts";
import type { Attempt, Conversation, State, Task } from "./state.ts";

export const isAtWork = ({ job }: Attempt): boolean => job !== undefined && job.stage !== "ended";

/** The attempts whose jobs have started and not ended. */
export const jobsAtWork = (state: State): Attempt[] =>
  [...state.openJobs].flatMap(([seq, jobs]) =>
    jobs.flatMap((id) => attemptOf(state, id) ?? []).filter((attempt) => attempt.job?.seq === seq && isAtWork(attempt)),
  );

export const hasJobAtWork = (state: State, task?: Task): boolean =>
  jobsAtWork(state).some((attempt) => attempt.task === task);

function callsInFlight(state: State): Conversation[] {
  const { intent } = state;
  const inCheckout = intent?.type === "call-started" ? [conversationHolder(state, intent.task)] : [];
  return [...inCheckout, ...jobsAtWork(state)].flatMap(({ conversation }) => conversation ?? []);
}

/** What each of `starting` calls may spend. A call in flight counts as if it had spent all that it may. */
export function allowanceFor(state: State, starting: number): Budget {
  const promised = callsInFlight(state).map(
    ({ allowance: { maxCost = 0, maxTokens = 0 } }): Spend => ({ usd: maxCost, tokens: maxTokens }),
  );
  return remaining(state.run.settings, totalSpend([spendOf(state.spent), ...promised]), starting);
}

/** How many of `wanted` calls may start now, where there are `places` for calls in all. */
export function roomForCalls(state: State, wanted: number, places = state.run.settings.jobs ?? 1): number {
  const inFlight = callsInFlight(state).length;
  let count = Math.max(Math.min(wanted, places - inFlight), 0);
  while (count > 0 && !isFairlyFunded(state, count, inFlight)) count--;
  return count;
}

/** A call that is cut off by a small allowance ends the run, so it waits until it can have half of an equal share. */
function isFairlyFunded(state: State, starting: number, inFlight: number): boolean {
  const offered = allowanceFor(state, starting);
  const equal = remaining(state.run.settings, spendOf(state.spent), starting + inFlight);
  return (["maxCost", "maxTokens"] as const).every((limit) => (offered[limit] ?? 0) >= (equal[limit] ?? 0) / 2);
}
