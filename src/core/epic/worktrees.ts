import type { IssueKey } from "../issue-key.ts";
import { stateOf, storyIn } from "./states.ts";
import type { EpicView } from "./view.ts";

/**
 * Whether a story's worktree in this clone is no longer needed. An ejected story's stays for the person who takes it on,
 * and that of a story in flight stays to be resumed, unless another clone has the story now.
 */
export function isWorktreeObsolete(view: EpicView, story: IssueKey): boolean {
  const state = stateOf(view, story);
  const { claim } = storyIn(view, story);
  if (claim?.state === "live" && claim.isThisClone) return false;
  if (state === "merged" || state === "blocked") return true;
  return state !== "ejected" && claim?.state === "live";
}
