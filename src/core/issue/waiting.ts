import type { IssueAction } from "./actions.ts";
import type { IssueView, Round } from "./view.ts";

export const waitedIn = ({ waiting }: Round, { now }: IssueView): number => now - (waiting?.since ?? now);

/** Each pause is twice the last, up to the poll interval. */
export const nextWait = ({ waiting }: Round, { timing }: IssueView): Extract<IssueAction, { type: "wait" }> => ({
  type: "wait",
  ms: Math.min(timing.poll, 1000 * 2 ** (waiting?.pauses ?? 0)),
});
