import type { Ci, Review } from "../forge.ts";
import type { Ending } from "../run/events.ts";
import type { IssueEnding, IssueView, Round } from "./view.ts";

export type IssueAction =
  /** Begins a round. `isMove`: because the branch moved after it was verified. */
  | { type: "read-forge"; isMove?: boolean }
  | { type: "prepare-pull"; pull: number; unlabel: boolean; retarget?: { from: string; to: string } }
  /** Merges the base into the branch, if a dependency reached the base by a squash or a rebase. */
  | { type: "restack" }
  /** Merges the base into the branch, because a rule wants it up to date. */
  | { type: "update-branch" }
  /** Asks a maintainer, if the issue is a stranger's. */
  | { type: "check-approval" }
  | { type: "reconcile" }
  | { type: "untick"; tasks: string[] }
  /** `isVerified`: HEAD has passed before, so a plan that is complete need not run. */
  | { type: "run-plan"; isVerified: boolean }
  | { type: "publish" }
  | { type: "take-replies" }
  | { type: "read-work" }
  | { type: "open-pull" }
  | { type: "read-feedback"; pull: number; head: string }
  | { type: "read-ci-history" }
  | ({ type: "repair"; key: string } & ({ head: string; failures: Ci["failures"] } | { reviews: Review[] }))
  /** Pauses, and forgets the last look at the pull request, all but `steady`. */
  | { type: "wait"; ms: number; steady?: Round["steady"] }
  | { type: "record-verified"; head: string }
  | { type: "merge"; pull: number; head: string }
  | { type: "read-queue"; pull: number }
  | { type: "post-summary"; ending: IssueEnding }
  | { type: "close-issue" }
  /** The next round chooses another branch for the plan. */
  | { type: "forget-branch" }
  /** Hands a story to a person. */
  | { type: "eject" }
  | { type: "note"; text: string }
  | { type: "end"; ending: IssueEnding };

/** Gives nothing if it has nothing to say. */
export type IssueRule = (round: Round, view: IssueView) => IssueAction[] | undefined;

export const READ_FORGE: IssueAction = { type: "read-forge" };

export const endingOf = (verdict: Ending, reason: string, ...hints: string[]): IssueEnding => ({
  verdict,
  reason,
  hints,
});

export const end = (ending: IssueEnding): IssueAction[] => [{ type: "end", ending }];

/** For an ending that maintainers should see on the issue. */
export const endWithSummary = (ending: IssueEnding): IssueAction[] => [
  { type: "post-summary", ending },
  ...end(ending),
];
