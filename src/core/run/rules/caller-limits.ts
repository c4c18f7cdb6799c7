import { isReadyToLand } from "../attempt.ts";
import type { Event } from "../events.ts";
import { taskOf } from "../schedule.ts";
import type { State } from "../state.ts";
import { conclude } from "./verdict.ts";

/** What the caller of a run knows, and its ledger does not. */
export interface CallerLimits {
  /** No call starts after this time, in epoch milliseconds. */
  until?: number;
  /** Asked before each attempt by an agent. A no ends the run there, as `INCOMPLETE`. */
  mayStart?(task: string): boolean;
  /** Asked before each call, where several plans share a limit, as an epic's stories do. */
  isSharedBudgetSpent?(): boolean;
}

export const DEADLINE_REACHED = "No call may start after the time that --until gives.";

/** Ends the run in place of an event that would go past one of the caller's limits. */
export function stopAtCallerLimit(state: State, event: Event, limits: CallerLimits): Event | undefined {
  const { until = Infinity, mayStart, isSharedBudgetSpent } = limits;
  const isCall = event.type === "call-started" || event.type === "jobs-started";
  const starts = attemptsStartedBy(state, event);

  const isLate =
    event.type === "wait-started" ? event.until >= until : (isCall || starts.length > 0) && state.now >= until;
  if (isLate) return conclude("INCOMPLETE", DEADLINE_REACHED);
  if (mayStart && !starts.every(({ task }) => mayStart(task))) return conclude("INCOMPLETE", "Paused between tasks.");
  if (!isCall || !isSharedBudgetSpent?.()) return undefined;
  const reason = "The limit on spending that it shares with other work is reached.";
  return conclude("INCOMPLETE", reason, "To go on, give a higher --max-cost or --max-tokens.");
}

/** A job that lands has had its call. */
function attemptsStartedBy(state: State, event: Event): { task: string }[] {
  if (event.type === "jobs-started") return event.jobs;
  const isNew = event.type === "attempt-started" && event.by === "agent" && !isReadyToLand(taskOf(state, event.task));
  return isNew ? [event] : [];
}
