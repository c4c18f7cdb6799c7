import { NEEDS_HUMAN } from "../../core/epic/labels.ts";
import type { IssueAction } from "../../core/issue/actions.ts";
import type { IssueView, Round } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { markdownReport } from "../../report/markdown.ts";
import { awaitApproval } from "./approval.ts";
import { type IssueContext, pause, retryWhileForgeDown } from "./context.ts";
import { eject } from "./ejection.ts";
import { markTasks } from "./mark-tasks.ts";
import type { IssueOptions } from "./options.ts";
import { BranchMoved, Publisher } from "./publisher.ts";
import { mergePull, openPull, readCiHistory, readFeedback, readWork } from "./pull-request.ts";
import { takeReplies } from "./questions.ts";
import { readIssue } from "./read-issue.ts";
import { reconcile } from "./reconcile.ts";
import { postRepair } from "./repairs.ts";
import { restack } from "./restack.ts";
import { runIssuePlan } from "./run-issue-plan.ts";

export interface IssueRun {
  context: IssueContext;
  options: IssueOptions;
  view: IssueView;
  /** That of the latest round. */
  publisher?: Publisher;
  /** How the plan's latest run ended, in whichever round. */
  status?: Status;
}

type RoundAction = Exclude<IssueAction, { type: "end" | "read-forge" }>;

/** Performs one action, and adds what it learns to the view. After a refused push, the core must decide again. */
export async function perform(
  run: IssueRun,
  action: Exclude<IssueAction, { type: "end" }>,
): Promise<"done" | "refused"> {
  const { context, options, view, publisher } = run;
  const { round } = view;
  if (action.type === "read-forge" || !round || !publisher) {
    if ("isMove" in action && action.isMove) view.moves++;
    view.round = await retryWhileForgeDown(context, () => readIssue(context, options));
    run.publisher = new Publisher(context, view.round.origin);
    return "done";
  }
  try {
    const act = () => factsFrom(run, round, publisher, action);
    // A plan goes on while the forge is down, and must not be run twice.
    Object.assign(round, await (action.type === "run-plan" ? act() : retryWhileForgeDown(context, act)));
    return "done";
  } catch (error) {
    if (!(error instanceof BranchMoved)) throw error;
    round.isBranchMoved = true;
    return "refused";
  }
}

async function factsFrom(
  run: IssueRun,
  round: Round,
  publisher: Publisher,
  action: RoundAction,
): Promise<Partial<Round> | undefined> {
  const { context, options, view } = run;
  const { forge, tracker, planPaths, note } = context;
  const { issue, origin, status, waiting = { since: view.now, pauses: 0 } } = round;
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
    case "check-approval":
      return { approval: { waitsFor: await awaitApproval(tracker, issue) } };
    case "reconcile":
      return { checkout: await reconcile(context, origin, isFirst) };
    case "untick":
      return void markTasks(planPaths, fold(readHistory(planPaths).entries), "untick", action.tasks);
    case "run-plan":
      run.status = await runIssuePlan(context, options, { issue, publisher, isFirst, isVerified: action.isVerified });
      return { status: run.status };
    case "publish":
      await publisher.publish();
      context.signal.throwIfAborted();
      return { isPublished: true };
    case "take-replies":
      return { isAnswered: await takeReplies(context) };
    case "read-work":
      return { work: status && (await readWork(context, origin, status)) };
    case "open-pull":
      return { pull: status && (await openPull(context, issue, origin, status)) };
    case "read-feedback":
      return { waiting, feedback: await readFeedback(context, action) };
    case "read-ci-history":
      return { ciHistory: await readCiHistory(context, origin) };
    case "repair":
      return void postRepair(context, action);
    case "wait":
      await pause(context, action.ms);
      return { waiting: { ...waiting, pauses: waiting.pauses + 1 }, feedback: undefined, merge: undefined };
    case "record-verified":
      if (status) await publisher.push({ spent: status.usage }, action.head);
      return { verifiedAt: view.now, waiting: undefined, feedback: undefined };
    case "merge":
      return { merge: await mergePull(context, origin.base, action) };
    case "post-summary":
      // A crash may have come between opening it and linking it.
      if (round.pull) await tracker.linkPull(issue.key, round.pull);
      if (status) await publisher.comment("summary", markdownReport({ ...status, ...action.ending }), "progress.md");
      return;
    case "close-issue":
      await tracker.closeIssue(issue.key);
      note(`Closed ${issue.url}`);
      return { issue: { ...issue, isOpen: false } };
    case "eject":
      await context.claim.renew();
      return void (await eject(tracker, issue.key));
    case "note":
      return void note(action.text);
  }
}
