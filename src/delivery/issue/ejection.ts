import { NEEDS_HUMAN } from "../../core/epic/labels.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { deleteTagged, isTagged } from "./comments.ts";

/** The name of the comment that says why a story was handed to a person. */
export const EJECTED = "ejected";

/** The label is the ejection. The epic then posts a new notice, and labels the stories that depend on this one. */
export async function eject(tracker: Tracker, story: IssueKey): Promise<void> {
  await forgetEjection(tracker, story);
  await tracker.addLabel(story, NEEDS_HUMAN);
}

export const forgetEjection = (tracker: Tracker, story: IssueKey): Promise<void> =>
  deleteTagged(tracker, story, EJECTED);

/** Names the story's last ejection. If its label is gone, a person has asked for one more try. */
export async function lastEjection(tracker: Tracker, story: IssueKey): Promise<string | undefined> {
  const notice = (await tracker.comments(story)).findLast(isTagged(EJECTED));
  return notice && `ejection-${notice.id}`;
}
