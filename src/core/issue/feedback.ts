// A look at the pull request: whether it is still pawl's to work on, and what its reviewers say.
import type { Review } from "../forge.ts";
import { type IssueRule, READ_FORGE } from "./actions.ts";

export const answerFeedback: IssueRule = (round) => {
  const { pull, origin, work, feedback } = round;
  const isVerified = round.verifiedAt !== undefined;
  const head = origin.pushed;
  if (!pull || !head || !work) return undefined;
  if (!feedback) return [{ type: "read-feedback", pull: pull.number, head }];
  if (feedback.pull.state !== "open") return [READ_FORGE];
  if (feedback.isMoved) return [{ type: "read-forge", isMove: isVerified }];

  const reviews = unansweredReviews(feedback.reviews, work.repairKeys);
  if (reviews.length === 0) return undefined;
  return [{ type: "repair", key: `reviews ${reviews.map(({ id }) => id).join(" ")}`, reviews }, READ_FORGE];
};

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
