import { PawlError } from "../../core/errors.ts";
import type { Issue } from "../../core/forge.ts";
import type { IssueOrigin, Round } from "../../core/issue/view.ts";
import { type IssueKey, nameOf } from "../../core/issue-key.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { headRef } from "../pull/branch.ts";
import { readOrigin } from "../pull/read-origin.ts";
import { branchFor } from "./branch-name.ts";
import type { IssueContext } from "./issue-context.ts";
import type { IssueOptions } from "./options.ts";
import { fetchRecord, recordRef } from "./record.ts";
import { readIssueState } from "./state-file.ts";

export async function findIssue(tracker: Tracker, key: IssueKey): Promise<Issue> {
  const issue = await tracker.issue(key);
  if (issue?.isPull) throw new PawlError("usage", `${nameOf(key)} is a pull request.`, "Give the number of an issue.");
  if (issue) return issue;
  const fix = "Check the number or key, `forge` and `tracker` in pawl.yaml, and that the token may read the issue.";
  throw new PawlError("usage", `${tracker.name} has no issue ${nameOf(key)}.`, fix);
}

/** How the issue stands at the forge. It changes no file. */
export async function readIssue(
  context: IssueContext,
  wanted: Pick<IssueOptions, "base" | "branch">,
): Promise<Round & { issue: Issue; origin: IssueOrigin }> {
  const { tracker, remote, key, planPaths } = context;
  const issue = await findIssue(tracker, key);
  const listed = await remote.list(recordRef(key), headRef("*"));
  const record = await fetchRecord(context, listed, key);
  const branch = record?.facts.branch ?? readIssueState(planPaths)?.branch ?? wanted.branch ?? branchFor(issue);
  const found = await readOrigin(context, listed, branch, wanted.base ?? record?.facts.base);
  return { ...found, issue, origin: { ...found.origin, record } };
}
