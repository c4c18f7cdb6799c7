import { named } from "../../core/epic/graph.ts";
import type { EpicStatus, StoryStatus } from "../../core/epic/status.ts";
import type { EpicEvent } from "./options.ts";

/** What to tell a person who was last shown `last`. */
export function statusChanges(status: EpicStatus, last: EpicStatus | undefined): EpicEvent[] {
  if (!last) return [{ type: "epic-started", status }];
  return status.stories
    .filter(({ state }, index) => last.stories[index]?.state !== state)
    .map((story) => ({ type: "story-changed", issue: story.issue, state: story.state, message: headline(story) }));
}

function headline({ state, isClosed, title, pull, blockedBy, worktree }: StoryStatus): string {
  return {
    pending: `Pending: ${title}`,
    in_flight: `In flight: ${title}`,
    ready: `Ready: ${pull?.url}`,
    merged: isClosed ? "Closed, with nothing merged." : pull ? `Merged: ${pull.url}` : "Merged.",
    ejected: `Ejected to a person.${worktree ? ` Its worktree is kept: ${worktree}` : ""}`,
    blocked: `Blocked by ${named(blockedBy)}.`,
  }[state];
}
