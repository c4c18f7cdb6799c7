import type { Event } from "./events.ts";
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
} from "./rules/gates.ts";
import { startJobs } from "./rules/jobs.ts";
import { compound, prepare, saveDocument } from "./rules/lifecycle.ts";
import { checkRestoredWork, startTask } from "./rules/start.ts";
import { endRun, noteDeadEnd, restoreTree, stopEarly, writePlan } from "./rules/upkeep.ts";
import { giveVerdict } from "./rules/verdict.ts";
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
  checkRestoredWork,

  recheckBlocked,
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

/** The next event: a ruling, or the intent of an effect for the shell to perform. No intent may be open. */
export function decide(state: State, limits: CallerLimits = {}): Event {
  for (const rule of RULES) {
    const event = rule(state);
    if (event) return stopAtCallerLimit(state, event, limits) ?? event;
  }
  return giveVerdict(state);
}

/** The next step that needs no agent and no check, for a command that only applies a decision. */
export function decideUpkeep(state: State): Event | undefined {
  return restoreTree(state) ?? writePlan(state) ?? saveDocument(state) ?? noteDeadEnd(state);
}
