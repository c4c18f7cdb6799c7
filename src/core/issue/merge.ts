// Merging a story's pull request, once it is verified.
import { end, endingOf, type IssueRule } from "./actions.ts";
import { conflictEnding } from "./readiness.ts";
import { nextWait, waitedIn } from "./waiting.ts";

/** Each merge of another story makes the forge judge this one anew, so a busy forge can put it off for minutes. */
const MERGE_PATIENCE_MS = 10 * 60_000;

export const mergePull: IssueRule = (round, view) => {
  const { origin, feedback, merge, verifiedAt = view.now } = round;
  if (!feedback || !origin.pushed) return undefined;
  const { number, base, url } = feedback.pull;
  const hint = `Review and merge it: ${url}`;
  if (base !== view.story?.trunk) return end(endingOf("WAITING", `Its pull request aims at ${base}.`, hint));
  if (!merge) return [{ type: "merge", pull: number, head: origin.pushed }];
  if (!("why" in merge)) return [{ type: "read-forge", isMove: true }];
  if (merge.conflicts.length > 0) return end(conflictEnding(origin.branch, base, merge.conflicts));
  if (merge.end === "behind") return [{ type: "update-branch" }, { type: "read-forge", isMove: true }];
  if (merge.end === "put-off" && view.now - verifiedAt <= MERGE_PATIENCE_MS) return [nextWait(round, view)];
  return end(endingOf("WAITING", `The forge refuses to merge its pull request: ${merge.why}`, hint));
};

/** One that the queue has dropped is not added again: its checks failed there, or a person took it out. */
export const followQueue: IssueRule = (round, view) => {
  const { pull, merge, isQueued } = round;
  if (!isQueued || !pull) return undefined;
  if (!merge) return [{ type: "read-queue", pull: pull.number }];
  if (merge.end !== "queued") {
    return end(endingOf("WAITING", "Its pull request left the merge queue unmerged.", `See why at ${pull.url}`));
  }
  if (waitedIn(round, view) < view.timing.ci) return [nextWait(round, view)];
  const reason = `Its pull request is still in the merge queue: ${pull.url}`;
  return end(endingOf("INCOMPLETE", reason, "Run the same command to go on waiting."));
};
