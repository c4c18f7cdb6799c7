// From the issue to a plan that has run and is published.

import { nameOf } from "../issue-key.ts";
import type { Ending } from "../run/events.ts";
import type { Status } from "../run/status.ts";
import { end, endingOf, endWithSummary, type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { withdrawnTicks } from "./reconcile.ts";
import type { IssueEnding } from "./view.ts";

export const closeIfMerged: IssueRule = ({ issue, pull, merge }, { mustCloseIssue }) =>
  mustCloseIssue && issue?.isOpen && (pull?.state === "merged" || merge?.end === "merged")
    ? [{ type: "close-issue" }]
    : undefined;

/** A plan's file is often used again. Without the merge, HEAD may only have that file as it was before the work. */
export const beginAgain: IssueRule = ({ origin: { base }, pull, laterWork }) => {
  if (!pull || !laterWork) return undefined;
  if (laterWork.hasMerge) {
    const text = `${pull.url} is merged, so the rest of the plan gets a pull request of its own.`;
    return [{ type: "note", text }, { type: "forget-branch" }, READ_FORGE];
  }
  const reason = `${pull.url} is merged, but this checkout lacks the merge, and here the plan has work left.`;
  return end(endingOf("WAITING", reason, `Run \`git pull --no-rebase origin ${base}\`, then the same command.`));
};

export const endIfClosed: IssueRule = ({ issue, origin, pull, holdsClosedPull }) => {
  if (pull?.state === "merged") return end(endingOf("COMPLETED", `Its pull request is merged: ${pull.url}`));
  if (issue && !issue.isOpen) {
    return end(
      endingOf("INCOMPLETE", `${nameOf(issue.key)} is closed, and nothing of it was merged.`, "Reopen it to go on."),
    );
  }
  if (pull?.state !== "closed" || !holdsClosedPull) return undefined;
  const hints = ["Reopen it to go on.", `To do the work anew, delete ${origin.branch} here and on origin.`];
  return end({
    ...endingOf("BLOCKED", `A person closed its pull request: ${pull.url}`, ...hints),
    awaitsPull: pull.number,
  });
};

export const awaitApproval: IssueRule = ({ approval }) => {
  if (!approval) return [{ type: "check-approval" }];
  return approval.waitsFor ? end({ ...endingOf("WAITING", approval.waitsFor), awaitsApproval: true }) : undefined;
};

export const runPlan: IssueRule = ({ origin: { branch, pushed, record }, checkout, status }) => {
  if (status) return undefined;
  if (!checkout) return [{ type: "reconcile" }];
  const isVerified = pushed !== undefined && pushed === record?.facts.verified && pushed === checkout.head;
  const run: IssueAction = { type: "run-plan", isVerified };
  const tasks = withdrawnTicks(checkout);
  if (tasks.length === 0) return [run];
  const text = `${branch} has none of the recorded commits, so the implementation starts again.`;
  return [{ type: "note", text }, { type: "untick", tasks }, run];
};

/** What someone else pushed is merged in by the next round, unless the plan could not go on anyway. */
export const publishPlan: IssueRule = ({ status, isPublished, isBranchMoved }) => {
  if (!status || !isBranchMoved) return isPublished ? undefined : [{ type: "publish" }];
  return status.verdict === "COMPLETED" || status.verdict === "BLOCKED" ? [READ_FORGE] : end(endingOfPlan(status));
};

/** A maintainer may have answered a question while other tasks ran. */
export const handleUnfinishedPlan: IssueRule = ({ issue, status, isAnswered }) => {
  if (!status || status.verdict === "COMPLETED") return undefined;
  const ending = endingOfPlan(status);
  if (!issue || (status.verdict !== "BLOCKED" && !status.gate)) return endWithSummary(ending);
  if (isAnswered === undefined) return [{ type: "take-replies" }];
  if (isAnswered) return [READ_FORGE];
  ending.hints.push(`A maintainer can reply at ${issue.url}`);
  return status.gate ? end(ending) : endWithSummary(ending);
};

const endingOfPlan = ({ verdict, reason = "", hints, gate }: Status): IssueEnding => ({
  ...endingOf(verdict as Ending, reason, ...hints),
  awaitsApproval: gate !== undefined,
});
