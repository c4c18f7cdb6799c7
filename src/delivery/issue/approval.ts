import type { Issue } from "../../core/forge.ts";
import { nameOf } from "../../core/issue-key.ts";
import { fenced } from "../../forge/text.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { digest } from "../../runner/files/pins.ts";
import { isApproval, isByPerson, isTagged, repliesTo, tagged, wordsOf } from "./comments.ts";

const MAX_REMARKS = 20_000;

const textOf = ({ title, body }: Issue) => `${title}\n\n${body}`.trim();

/**
 * No agent reads a stranger's issue until a maintainer has approved that very text.
 * Gives the reason to wait, having asked for the approval, or nothing if the work may go on.
 */
export async function awaitApproval(tracker: Tracker, issue: Issue): Promise<string | undefined> {
  if (await tracker.trustsAuthor(issue)) return undefined;
  const name = `approval ${digest(textOf(issue))}`;
  if (repliesTo(await tracker.comments(issue.key), name).some(isApproval)) return undefined;
  const request = [
    "The author of this issue has no write permission here. To hand it to the agents, a maintainer replies `approve`.",
    "An edit of the issue needs a new approval. This is its text, with anything that the page hides:",
    fenced(textOf(issue)),
  ];
  await tracker.putComment(issue.key, isTagged(name), tagged(name, request.join("\n\n"), "The rest is in the issue."));
  return `${nameOf(issue.key)} is by ${issue.author}, who has no write permission. A maintainer must reply "approve" at ${issue.url}`;
}

/** What the agents are told: the issue, and what maintainers said of it before there was a design. */
export async function featureOf(tracker: Tracker, issue: Issue): Promise<string> {
  const comments = await tracker.comments(issue.key);
  const first = comments.findIndex(isTagged("design"));
  const said = comments
    .slice(0, first < 0 ? undefined : first)
    .filter((each) => isByPerson(each) && !isApproval(wordsOf(each)));
  const remarks = said.map(({ author, body }) => `\n\nComment by ${author}:\n${body}`).join("");
  return `Issue ${issue.key}: ${textOf(issue)}${remarks.slice(-MAX_REMARKS)}`;
}
