import { NEEDS_HUMAN } from "../../core/epic/labels.ts";
import type { IssueAction } from "../../core/issue/actions.ts";
import type { IssueView, Round } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { type DeliveryContext, pause, retryWhileForgeDown } from "./context.ts";
import { markTasks } from "./mark-tasks.ts";
import { mergePull, readCiHistory, readFeedback, readQueue, readWork } from "./pull-request.ts";
import { BranchMoved } from "./push.ts";
import { postRepair } from "./repairs.ts";
import { restack, updateBranch } from "./restack.ts";
import type { Subject } from "./subject.ts";

export interface DeliveryRun {
  context: DeliveryContext;
  read(): Promise<Subject>;
  view: IssueView;
  /** That of the latest round. */
  subject?: Subject;
  /** How the plan's latest run ended, in whichever round. */
  status?: Status;
}

type RoundAction = Exclude<IssueAction, { type: "end" | "read-forge" }>;

/** Performs one action, and adds what it learns to the view. After a refused push, the core must decide again. */
export async function perform(
  run: DeliveryRun,
  action: Exclude<IssueAction, { type: "end" }>,
): Promise<"done" | "refused"> {
  const { context, view, subject } = run;
  if (action.type === "read-forge" || !subject) {
    if ("isMove" in action && action.isMove) view.moves++;
    run.subject = await retryWhileForgeDown(context, run.read);
    view.round = run.subject.round;
    return "done";
  }
  const { round } = subject;
  try {
    const act = () => factsFrom(run, subject, action);
    // A plan goes on while the forge is down, and must not be run twice.
    Object.assign(round, await (action.type === "run-plan" ? act() : retryWhileForgeDown(context, act)));
    return "done";
  } catch (error) {
    if (!(error instanceof BranchMoved)) throw error;
    round.isBranchMoved = true;
    return "refused";
  }
}

async function factsFrom(run: DeliveryRun, subject: Subject, action: RoundAction): Promise<Partial<Round> | undefined> {
  const { context, view } = run;
  const { forge, planPaths, note } = context;
  const { issue, origin, status, requiredChecks, waiting = { since: view.now, pauses: 0 } } = subject.round;
  const isFirst = run.status === undefined;
  switch (action.type) {
    case "prepare-pull":
      if (action.unlabel) await forge.removeLabel(action.pull, NEEDS_HUMAN);
      if (action.retarget) {
        await forge.retarget(action.pull, action.retarget.to);
        note(`Retargeted its pull request from ${action.retarget.from} to ${action.retarget.to}.`);
      }
      view.isPullPrepared = true;
      return;
    case "restack":
      return { restack: view.story && (await restack(context, origin, view.story)) };
    case "update-branch":
      return void (await updateBranch(context, origin));
    case "check-approval":
      return { approval: { waitsFor: await subject.awaitApproval?.() } };
    case "reconcile":
      return { checkout: await subject.reconcile(isFirst) };
    case "untick":
      return void markTasks(planPaths, fold(readHistory(planPaths).entries), "untick", action.tasks);
    case "run-plan":
      run.status = await subject.runPlan({ isFirst, isVerified: action.isVerified });
      return { status: run.status };
    case "publish":
      if (status) await subject.publish(status);
      return { isPublished: true };
    case "take-replies":
      return { isAnswered: (await subject.takeReplies?.()) ?? false };
    case "read-work":
      return { work: status && (await readWork(context, origin, status)) };
    case "open-pull":
      return { pull: status && (await subject.openPull(status)) };
    case "read-feedback":
      return {
        waiting,
        requiredChecks: requiredChecks ?? (await forge.requiredChecks(origin.base)),
        feedback: await readFeedback(context, action),
      };
    case "read-ci-history":
      return { ciHistory: await readCiHistory(context, origin) };
    case "repair":
      return void postRepair(context, action);
    case "wait":
      await pause(context, action.ms, subject.isStopAsked);
      if (subject.isStopAsked?.()) return { isStopAsked: true };
      return {
        waiting: { ...waiting, pauses: waiting.pauses + 1 },
        steady: action.steady,
        feedback: undefined,
        merge: undefined,
      };
    case "record-verified":
      if (status) await subject.recordVerified(action.head, status);
      return { verifiedAt: view.now, waiting: undefined, steady: undefined, feedback: undefined };
    case "merge":
      return mergePull(context, origin.base, action);
    case "read-queue":
      return { merge: await readQueue(context, action.pull) };
    case "post-summary":
      return void (status && (await subject.summarize(status, action.ending)));
    case "close-issue":
      await subject.close?.();
      return { issue: issue && { ...issue, isOpen: false } };
    case "forget-branch":
      return void subject.forgetBranch?.();
    case "eject":
      return void (await subject.eject?.());
    case "note":
      return void note(action.text);
  }
}
