// What CI and the reviewers say of a pull request, and what follows from it.
import type { Review } from "../forge.ts";
import { endingOf, endWithSummary, type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { readyEnding } from "./pull-request.ts";
import type { CiHistory, IssueView, Round } from "./view.ts";

/** How many polls a CI that may exist gets, to show itself on a commit. */
const GRACE_POLLS = 8;

/** Has nothing to say once the head is recorded as verified, and the latest look agrees. */
export const answerFeedback: IssueRule = (round, view) => {
  const { pull, origin, work, feedback } = round;
  const isVerified = round.verifiedAt !== undefined;
  const head = origin.pushed;
  if (!pull || !head || !work) return undefined;
  if (!feedback) return [{ type: "read-feedback", pull: pull.number, head }];
  if (feedback.pull.state !== "open") return [READ_FORGE];
  if (feedback.isMoved) return [{ type: "read-forge", isMove: isVerified }];

  const reviews = unansweredReviews(feedback.reviews, work.repairKeys);
  if (reviews.length > 0) {
    return [{ type: "repair", key: `reviews ${reviews.map(({ id }) => id).join(" ")}`, reviews }, READ_FORGE];
  }
  const { state, failures } = feedback.ci;
  if (state === "red") {
    const key = `ci ${head}`;
    if (!work.repairKeys.includes(key)) return [{ type: "repair", key, head, failures }, READ_FORGE];
    const reason = `CI is red on ${pull.url}, and its repair changed nothing.`;
    return endWithSummary(endingOf("BLOCKED", reason, "Push a fix, or run CI again."));
  }
  if (isVerified && state !== "pending") return undefined;

  const passed: IssueAction[] = [
    { type: "record-verified", head },
    { type: "post-summary", ending: readyEnding(pull) },
  ];
  if (state === "green") return passed;
  if (state === "none") {
    if (!round.ciHistory) return [{ type: "read-ci-history" }];
    const grace = graceFor(round.ciHistory, work.repairKeys, view);
    if (grace === 0) return passed;
    if (grace < view.timing.ci && waitedIn(round, view) >= grace) {
      return [{ type: "note", text: "No CI has reported, so pawl's own checks stand." }, ...passed];
    }
  }
  if (waitedIn(round, view) >= view.timing.ci) {
    const hint = "Run the same command to go on waiting.";
    return endWithSummary(endingOf("INCOMPLETE", `CI has not finished on ${pull.url}`, hint));
  }
  const wait = nextWait(round, view);
  return round.waiting?.pauses ? [wait] : [{ type: "note", text: `Waiting for CI on ${head.slice(0, 7)}.` }, wait];
};

export const waitedIn = ({ waiting }: Round, { now }: IssueView): number => now - (waiting?.since ?? now);

/** Each pause is twice the last, up to the poll interval. */
export const nextWait = ({ waiting }: Round, { timing }: IssueView): IssueAction => ({
  type: "wait",
  ms: Math.min(timing.poll, 1000 * 2 ** (waiting?.pauses ?? 0)),
});

/** How long silence lasts before it means that there is no CI. Where CI has run on this branch, it never does. */
function graceFor({ ranOnVerified, isSetUp }: CiHistory, repairKeys: string[], { timing }: IssueView): number {
  if (ranOnVerified || repairKeys.some((key) => key.startsWith("ci "))) return timing.ci;
  return ranOnVerified === undefined && isSetUp ? GRACE_POLLS * timing.poll : 0;
}

/** Those that say something and have had no repair. An approval withdraws its author's earlier reviews. */
function unansweredReviews(reviews: Review[], repairKeys: string[]): Review[] {
  const answered = new Set(repairKeys.flatMap((key) => (key.startsWith("reviews ") ? key.split(" ") : [])));
  const approvedAt = new Map(
    reviews.flatMap(({ author, verdict }, at) => (verdict === "approved" ? [[author, at]] : [])),
  );
  return reviews.filter(
    ({ id, author, body, notes }, at) =>
      at > (approvedAt.get(author) ?? -1) && !answered.has(String(id)) && (body.trim() || notes.length > 0),
  );
}
