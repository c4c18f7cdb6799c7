import type { IssueKey } from "../issue-key.ts";
import type { Ending } from "../run/events.ts";
import { spentOn } from "./budget.ts";
import { inOrder } from "./graph.ts";
import { blockersIn } from "./labels.ts";
import { isClosedUnmerged, stateOf, storyIn } from "./states.ts";
import type { EpicEnding, EpicRun, EpicView, StoryState } from "./view.ts";

export interface EpicStatus {
  epic: IssueKey;
  title: string;
  url: string;
  verdict: Ending | "RUNNING";
  /** One line for each cause. */
  reason?: string;
  hints: string[];
  usd: number;
  /** Dependencies first. */
  stories: StoryStatus[];
}

export interface StoryStatus {
  issue: IssueKey;
  title: string;
  /** Missing in what an older pawl cached. */
  url?: string;
  state: StoryState;
  /** Its state is `merged`, but a person closed it, and nothing of it was merged. */
  isClosed?: boolean;
  /** Why its last run stopped short. */
  reason?: string;
  /** Its last run ended waiting for an approval. */
  awaitsApproval?: boolean;
  /** Its last run ended waiting for a push to this pull request, or for its CI to be run again. */
  awaitsPull?: number;
  depends: IssueKey[];
  blockedBy: IssueKey[];
  branch?: string;
  pull?: { number: number; url: string; base: string };
  usd: number;
  /** Its absolute path, if this clone has one. */
  worktree?: string;
}

export function describeEpic(
  view: EpicView,
  { title, url, worktrees }: { title: string; url: string; worktrees: Record<IssueKey, string> },
  ending?: EpicEnding,
  results: EpicRun["turns"] = {},
): EpicStatus {
  const stories = inOrder(view.graph).map((issue): StoryStatus => {
    const { title, labels, branch, pull, usd, url: own } = storyIn(view, issue);
    return {
      ...{ issue, title, state: stateOf(view, issue), branch, usd },
      isClosed: isClosedUnmerged(view, issue) || undefined,
      url: own ?? url.replace(/\d+$/, String(issue)),
      reason: results[issue]?.verdict === "COMPLETED" ? undefined : results[issue]?.reason,
      awaitsApproval: results[issue]?.awaitsApproval || undefined,
      awaitsPull: results[issue]?.awaitsPull,
      depends: view.graph[issue] ?? [],
      blockedBy: blockersIn(labels),
      pull: pull && { number: pull.number, url: pull.url, base: pull.base },
      worktree: worktrees[issue],
    };
  });
  const { verdict = "RUNNING", reason, hints = [] } = ending ?? {};
  return { epic: view.epic, title, url, verdict, reason, hints, usd: spentOn(view).usd, stories };
}

export const mergedAmong = (stories: StoryStatus[]): number =>
  stories.filter(({ state, isClosed }) => state === "merged" && !isClosed).length;
