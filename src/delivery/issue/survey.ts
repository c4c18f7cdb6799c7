import { PawlError } from "../../core/errors.ts";
import type { Forge, Issue, Pull } from "../../forge/forge.ts";
import { commitAt } from "../../workspace/repository.ts";
import { contains, headRef } from "./branch.ts";
import { branchFor } from "./branch-name.ts";
import type { IssueOptions } from "./options.ts";
import type { AtOrigin } from "./reconcile.ts";
import { fetchRecord, recordRef } from "./record.ts";
import { readIssueState } from "./state-file.ts";
import { type Stop, type Story, stop } from "./story.ts";

export interface Survey {
  issue: Issue;
  origin: AtOrigin;
  /** The open pull request, or the one that ended the story. */
  pull?: Pull;
  /** Set if there is nothing for pawl to do. */
  over?: Stop;
}

export async function findIssue(forge: Forge, number: number): Promise<Issue> {
  const issue = await forge.issue(number);
  if (issue?.isPull) throw new PawlError("usage", `#${number} is a pull request.`, "Give the number of an issue.");
  if (issue) return issue;
  const fix = "Check the number, `forge` in pawl.yaml, and that the token may read this repository.";
  throw new PawlError("usage", `${forge.repo} has no issue #${number}.`, fix);
}

/** How the story stands at the forge. It changes no file. */
export async function survey(story: Story, wanted: Pick<IssueOptions, "base" | "branch">): Promise<Survey> {
  const { forge, remote, git, number, planPaths } = story;
  const issue = await findIssue(forge, number);
  const listed = await remote.list(recordRef(number), headRef("*"));
  const record = await fetchRecord(story, listed, number);
  const branch = record?.facts.branch ?? readIssueState(planPaths)?.branch ?? wanted.branch ?? branchFor(issue);
  const found = await forge.pullFrom(branch);
  const open = found?.state === "open" ? found : undefined;
  const base = open?.base ?? wanted.base ?? record?.facts.base ?? (await forge.defaultBranch());
  const tips = await remote.download(listed, headRef(branch), headRef(base));
  const origin = { branch, base, record, baseTip: tips[headRef(base)], pushed: tips[headRef(branch)] };
  const ending = (over: Stop) => ({ issue, origin, pull: found, over });

  if (found?.state === "merged") return ending(stop("COMPLETED", `Its pull request is merged: ${found.url}`));
  if (!issue.isOpen) {
    return ending(stop("INCOMPLETE", `#${number} is closed, and nothing of it was merged.`, "Reopen it to go on."));
  }
  const tip = origin.pushed ?? (await commitAt(git, headRef(branch)));
  if (found?.state === "closed" && tip && (await contains(git, tip, found.head))) {
    const ways = ["Reopen it to go on.", `To do the work anew, delete ${branch} here and on origin.`];
    return ending(stop("BLOCKED", `A person closed its pull request: ${found.url}`, ...ways));
  }
  return { issue, origin, pull: open };
}
