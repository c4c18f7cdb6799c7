import type { Ci, Review } from "../../core/forge.ts";
import type { IssueAction } from "../../core/issue/actions.ts";
import { clipped, paragraphs } from "../../prompts/text.ts";
import { postDecision } from "../../runner/decisions/inbox.ts";
import type { DeliveryContext } from "./context.ts";

const MAX_COMPLAINT = 12_000;

/** Has the plan's next run add a repair task for what CI or the reviewers said. */
export function postRepair(
  { planPaths, mask, note }: DeliveryContext,
  repair: Extract<IssueAction, { type: "repair" }>,
): void {
  const { title, complaint } =
    "reviews" in repair ? aboutReviews(repair.reviews) : aboutCi(repair.head, repair.failures);
  note(`${title}.`);
  postDecision(planPaths, { decision: { kind: "repair", key: repair.key, title, complaint: mask(complaint) } });
}

function aboutCi(head: string, failures: Ci["failures"]) {
  const share = Math.floor(MAX_COMPLAINT / failures.length);
  const reports = failures.map(({ name, detail, url }) => paragraphs(`${name} failed. ${url}`, detail.slice(-share)));
  return { title: `Make CI pass again after ${head.slice(0, 7)}`, complaint: paragraphs(...reports) };
}

function aboutReviews(reviews: Review[]) {
  const said = reviews.flatMap(({ author, body, notes }) => [
    `${author} reviewed the pull request. ${body}`.trim(),
    ...notes.map(({ path, line, body: note }) => `${path}${line ? `:${line}` : ""}: ${note}`),
  ]);
  const complaint = clipped(paragraphs(...said), MAX_COMPLAINT, "the pull request");
  return { title: "Address the review of the pull request", complaint };
}
