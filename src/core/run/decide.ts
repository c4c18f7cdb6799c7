import { hasOpenIntent } from "./apply.ts";
import { isReadyToLand } from "./attempt.ts";
import type { Event } from "./events.ts";
import { roomForCalls } from "./in-flight.ts";
import { recheckBlocked } from "./rechecks.ts";
import { continueAttempt } from "./rules/attempt.ts";
import { auditStalePlan } from "./rules/audit.ts";
import { type CallerLimits, stopAtCallerLimit } from "./rules/caller-limits.ts";
import { checkBaseline, setUp } from "./rules/environment.ts";
import {
  commitWork,
  holdAtBlockedGate,
  passFinalGate,
  passPhaseGate,
  repairComplaint,
  repairHeldTasks,
  repairRejectedCommit,
  reviewDespiteBlock,
} from "./rules/gates.ts";
import { startJobs, startJobsMeanwhile } from "./rules/jobs.ts";
import { compound, prepare, saveDocument } from "./rules/lifecycle.ts";
import { checkRestoredWork, startTask } from "./rules/start.ts";
import { endRun, noteDeadEnd, restoreTree, stopEarly, writePlan } from "./rules/upkeep.ts";
import { giveVerdict } from "./rules/verdict.ts";
import { nextTask } from "./schedule.ts";
import type { State } from "./state.ts";

type Rule = (state: State) => Event | undefined;

/** The first rule that has something to say decides. */
const RULES: Rule[] = [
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
  checkRestoredWork,

  recheckBlocked,
  holdAtBlockedGate,
  prepare,

  // The gates come before the commit, so that it holds the statuses that they write.
  repairComplaint,
  repairHeldTasks,
  (state) => (state.openJobs.size > 0 ? undefined : passPhaseGate(state)),
  passFinalGate,
  compound,
  commitWork,
  repairRejectedCommit,

  auditStalePlan,
  startJobs,
  startTask,

  reviewDespiteBlock,
];

/**
 * The next event: a ruling, or the intent of an effect for the shell to perform. While an effect is open in the
 * checkout, only jobs can start. Nothing means that an open effect must end first.
 */
export function decide(state: State, limits: CallerLimits = {}, isDecisionWaiting = () => false): Event | undefined {
  for (const rule of state.intent ? [startJobsMeanwhile] : RULES) {
    const event = rule(state);
    if (!event) continue;
    const stop = stopAtCallerLimit(state, event, limits);
    // Where no more jobs may start, those under way still land.
    if (event.type === "jobs-started" && hasWorkInHand(state) && (stop || isDecisionWaiting())) continue;
    return mustWait(state, stop ?? event) ? undefined : (stop ?? event);
  }
  return hasOpenIntent(state) ? undefined : giveVerdict(state);
}

const hasWorkInHand = (state: State): boolean => {
  const next = nextTask(state);
  return hasOpenIntent(state) || (next !== undefined && isReadyToLand(next));
};

/** A run does not end over a job's head, and a call in the checkout needs a free place as a job does. */
const mustWait = (state: State, { type }: Event): boolean =>
  state.openJobs.size > 0 && (type === "concluded" || (type === "call-started" && roomForCalls(state, 1) === 0));

/** The next step that needs no agent and no check, for a command that only applies a decision. */
export function decideUpkeep(state: State): Event | undefined {
  return restoreTree(state) ?? writePlan(state) ?? saveDocument(state) ?? noteDeadEnd(state);
}
