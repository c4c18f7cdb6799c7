import type { Pull } from "../forge.ts";
import { end, endingOf, endWithSummary, type IssueRule } from "./actions.ts";
import type { IssueEnding } from "./view.ts";

/** The pull request holds what was checked, and nothing less. */
export const openPull: IssueRule = ({ issue, origin: { branch, base }, pull, work }) => {
  if (!work) return [{ type: "read-work" }];
  if (work.uncommitted.length > 0) {
    const reason = `The checks passed with your uncommitted changes to ${work.uncommitted.join(", ")}, which the branch lacks.`;
    const hint = `In ${work.root}, commit what belongs to this ${issue ? "issue" : "plan"} and stash the rest. Then run the same command.`;
    return endWithSummary(endingOf("WAITING", reason, hint));
  }
  if (!work.hasCommits) {
    const reason = `The plan is done, and ${branch} has nothing that ${base} lacks.`;
    const hint = issue
      ? "If the issue needs no change, close it."
      : "If that is the wrong base, give another with --base.";
    return endWithSummary(endingOf("WAITING", reason, hint));
  }
  return pull?.state === "open" ? undefined : [{ type: "open-pull" }];
};

export const endIfStopped: IssueRule = ({ pull, isStopAsked }) =>
  pull && isStopAsked ? end(endingOf("INCOMPLETE", `Stopped while waiting for CI on ${pull.url}`)) : undefined;

export const finish: IssueRule = ({ pull, verifiedAt, merge }, { story }) => {
  if (merge?.end === "merged") return end({ ...endingOf("COMPLETED", "Merged."), isMerged: true });
  return pull && verifiedAt !== undefined && !story?.merge ? end(readyEnding(pull)) : undefined;
};

export const readyEnding = ({ url }: Pull): IssueEnding => endingOf("COMPLETED", `The pull request is ready: ${url}`);
