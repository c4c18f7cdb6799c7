import { type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { answerFeedback } from "./feedback.ts";
import { followQueue, mergePull } from "./merge.ts";
import {
  awaitApproval,
  beginAgain,
  closeIfMerged,
  endIfClosed,
  handleUnfinishedPlan,
  publishPlan,
  runPlan,
} from "./plan.ts";
import { endIfStopped, finish, openPull } from "./pull-request.ts";
import { awaitCi, handOverStoppedCi, recordVerified, repairCi, stopAtConflict } from "./readiness.ts";
import { preparePull, restack, stopIfMoving } from "./story.ts";
import type { IssueView } from "./view.ts";

/** The first rule that has something to say decides. */
const RULES: IssueRule[] = [
  closeIfMerged,
  beginAgain,
  endIfClosed,
  endIfStopped,
  stopIfMoving,
  preparePull,
  restack,

  awaitApproval,
  runPlan,
  publishPlan,
  handleUnfinishedPlan,

  openPull,
  finish,
  followQueue,
  answerFeedback,
  stopAtConflict,
  repairCi,
  awaitCi,
  handOverStoppedCi,
  recordVerified,
  mergePull,
];

/**
 * What to do next for a plan or an issue, alone or as a story. The caller does it, adds what it learns to the view, and asks
 * again, until `end`. Starting and resuming, on any machine, are the same path, since each begins by reading the forge.
 */
export function decideIssue(view: IssueView): IssueAction[] {
  if (!view.round) return [READ_FORGE];
  for (const rule of RULES) {
    const actions = rule(view.round, view);
    if (actions) return view.story ? actions.flatMap(ejectIfBlocked) : actions;
  }
  throw new Error("No rule applies to the issue.");
}

const ejectIfBlocked = (action: IssueAction): IssueAction[] =>
  action.type === "end" && action.ending.verdict === "BLOCKED" ? [{ type: "eject" }, action] : [action];
