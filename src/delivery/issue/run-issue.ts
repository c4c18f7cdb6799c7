import { deliver } from "../pull/deliver.ts";
import { openContext } from "./issue-context.ts";
import { readIssueSubject } from "./issue-subject.ts";
import type { IssueOptions, IssueOutcome } from "./options.ts";
import { removeIssueState } from "./state-file.ts";

/** Takes an issue to a pull request that has passed. */
export async function runIssue(options: IssueOptions): Promise<IssueOutcome> {
  const context = await openContext(options);
  const terms = { story: options.story, mustCloseIssue: !context.tracker.closesOnMerge };
  const outcome = await deliver(context, () => readIssueSubject(context, options), terms);
  if (outcome.verdict === "COMPLETED") removeIssueState(context.planPaths);
  return outcome;
}
