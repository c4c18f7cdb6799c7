import type { Event } from "./events.ts";
import { continueAttempt } from "./rules/attempt.ts";
import { auditStalePlan } from "./rules/audit.ts";
import { checkBaseline, setUp } from "./rules/environment.ts";
import {
  commitWork,
  holdAtBlockedGate,
  passFinalGate,
  passPhaseGate,
  repairComplaint,
  repairHeldTasks,
  repairRejectedCommit,
} from "./rules/gates.ts";
import { startJobs } from "./rules/jobs.ts";
import { compound, prepare, saveDocument } from "./rules/lifecycle.ts";
import { startTask } from "./rules/start.ts";
import { endRun, noteDeadEnd, restoreTree, stopEarly, writePlan } from "./rules/upkeep.ts";
import { conclude, giveVerdict } from "./rules/verdict.ts";
import type { State } from "./state.ts";

/** The first rule that has something to say decides. */
const RULES: ((state: State) => Event | undefined)[] = [
  // Whatever else happens, the files are first brought into line with the ledger.
  restoreTree,
  writePlan,
  saveDocument,
  noteDeadEnd,
  endRun,
  stopEarly,

  setUp,
  checkBaseline,
  continueAttempt,

  holdAtBlockedGate,
  prepare,

  // The gates come before the commit, so that it holds the statuses that they write.
  repairComplaint,
  repairHeldTasks,
  passPhaseGate,
  passFinalGate,
  compound,
  commitWork,
  repairRejectedCommit,

  auditStalePlan,
  startJobs,
  startTask,
];

/** What the caller of a run knows, and its ledger does not. */
export interface CallerLimits {
  /** Asked before each attempt by an agent. A no ends the run there, as `INCOMPLETE`. */
  mayStart?(task: string): boolean;
  /** Asked before each call, where several plans share a limit, as an epic's stories do. */
  isSharedBudgetSpent?(): boolean;
}

/** The next event: a ruling, or the intent of an effect for the shell to perform. No intent may be open. */
export function decide(state: State, limits: CallerLimits = {}): Event {
  for (const rule of RULES) {
    const event = rule(state);
    if (event) return stopBefore(event, limits) ?? event;
  }
  return giveVerdict(state);
}

function stopBefore(event: Event, { mayStart, isSharedBudgetSpent }: CallerLimits): Event | undefined {
  const jobs = event.type === "jobs-started" ? event.jobs : [];
  const starts = event.type === "attempt-started" && event.by === "agent" ? [event] : jobs;
  if (mayStart && !starts.every(({ task }) => mayStart(task))) return conclude("INCOMPLETE", "Paused between tasks.");
  if ((event.type !== "call-started" && jobs.length === 0) || !isSharedBudgetSpent?.()) return undefined;
  const reason = "The cost limit that it shares with other work is reached.";
  return conclude("INCOMPLETE", reason, "To go on, give a higher --max-cost.");
}

/** The next step that needs no agent and no check, for a command that only applies a decision. */
export function decideUpkeep(state: State): Event | undefined {
  return restoreTree(state) ?? writePlan(state) ?? saveDocument(state) ?? noteDeadEnd(state);
}
