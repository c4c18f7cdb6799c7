import type { CiJob, Issue, MergeResult, Pull, Review } from "../forge.ts";
import type { Ending } from "../run/events.ts";
import type { Status } from "../run/status.ts";

/** All that is known of the work on one issue or plan. Each action fills in a fact, and a missing fact has not been read yet. */
export interface IssueView {
  /** In milliseconds, as are `poll` and `ci`. */
  now: number;
  timing: { poll: number; ci: number };
  /** A merge does not close the issue, so pawl must. */
  mustCloseIssue?: boolean;
  /** Set for a story of an epic. */
  story?: StorySettings;
  /** Whether its pull request has been pointed at the story's base, and relieved of its `needs-human` label. */
  isPullPrepared?: boolean;
  /** How often the branch has moved after this run had verified it. */
  moves: number;
  round?: Round;
}

export interface StorySettings {
  /** The branch that it is built on, and the repository's default branch. */
  base: string;
  trunk: string;
  /** Those of the epic's other stories. */
  branches: string[];
  /** The pull requests of its dependencies that have been merged. */
  merged: Pick<Pull, "number" | "head">[];
  /** Whether to merge its pull request once that has passed. */
  merge: boolean;
}

/** One read of the forge, one run of the plan, and what came of them. When the forge changes, a new round begins. */
export interface Round {
  /** Missing for a plan that runs with `--pr`. */
  issue?: Issue;
  origin: Origin;
  /** The open pull request, or else the newest closed one. */
  pull?: Pull;
  /** Whether the branch, at origin or else here, still holds the head of a pull request that a person closed. */
  holdsClosedPull?: boolean;
  /** A plan has work that its merged pull request lacks. `hasMerge`: HEAD holds that merge. */
  laterWork?: { hasMerge: boolean };

  restack?: { isMoved: boolean; conflicts: string[] };
  /** `waitsFor` says whose approval of the issue is missing. */
  approval?: { waitsFor?: string };
  checkout?: Checkout;
  status?: Status;
  isPublished?: boolean;
  /** origin refused a push, because someone else had pushed to the branch. */
  isBranchMoved?: boolean;
  /** Whether maintainers answered the plan's questions while it ran. */
  isAnswered?: boolean;
  work?: Work;

  /** When pawl began to wait for CI or for the merge, and how often it has paused since. */
  waiting?: { since: number; pauses: number };
  /** A person ended that wait with `pawl stop`. */
  isStopAsked?: boolean;
  feedback?: Feedback;
  /** What CI showed before the last pause, and since when it had shown just that. */
  steady?: { key: string; since: number };
  /** The checks that the base demands. */
  requiredChecks?: string[];
  ciHistory?: CiHistory;
  /** When the head was recorded as verified. */
  verifiedAt?: number;
  merge?: MergeResult & { conflicts: string[] };
  /** This round has put the pull request in a merge queue. */
  isQueued?: boolean;
}

/** What origin holds of the work. */
export interface Origin {
  branch: string;
  base: string;
  baseTip?: string;
  /** The tip of the branch there. */
  pushed?: string;
  /** A plan's is kept in its clone. */
  record?: Pick<WorkRecord, "facts">;
}

export interface IssueOrigin extends Origin {
  record?: WorkRecord;
}

/** The plan and its ledger, as a commit on a ref of their own. */
export interface WorkRecord {
  commit: string;
  facts: RecordFacts;
}

/** The message of a record's commit. This is a stored format. */
export interface RecordFacts {
  branch: string;
  base?: string;
  /** The tip of the branch, once it has been pushed. */
  head?: string;
  /** The last commit that passed the checks, the review and CI. */
  verified?: string;
  usd?: number;
  tokens?: number;
}

/** The working tree and its ledger, once they are in line with origin. */
export interface Checkout {
  head: string | null;
  tasks: Pick<Status["tasks"][number], "id" | "state" | "evidence">[];
  /** The branch has nothing that its base lacks, and the ledger's last commit is not in it. */
  hasLostCommits: boolean;
  /** The ledger speaks of work that is not committed, and this is the very tree that it speaks of. */
  holdsUncommittedWork: boolean;
}

/** The branch of a plan that is complete. */
export interface Work {
  root: string;
  /** The user's uncommitted paths, which the checks saw and the branch lacks. */
  uncommitted: string[];
  /** Whether the pushed branch has commits that its base lacks. */
  hasCommits: boolean;
  /** The keys of the repairs that CI and reviews have already been given. */
  repairKeys: string[];
}

/** One look at the pull request. */
export interface Feedback {
  pull: Pull;
  /** Someone else has pushed to it. */
  isMoved: boolean;
  reviews: Review[];
  jobs: CiJob[];
  /** The paths at which git finds that it conflicts with its base. */
  conflicts: string[];
}

/** A commit with no CI looks just like one whose CI has not begun, so other commits and the files must tell. */
export interface CiHistory {
  /** Whether CI reported on the last commit that was verified. Missing if there is none. */
  ranOnVerified?: boolean;
  ranOnBase: boolean;
  /** A workflow file names a push or a pull request. */
  hasWorkflows: boolean;
}

export interface IssueEnding {
  /** `COMPLETED`: the pull request is merged, or is open with the checks, the review and CI passed. */
  verdict: Ending;
  reason: string;
  hints: string[];
  /** It waits for a maintainer to approve the issue, its design or its plan. */
  awaitsApproval?: boolean;
  /** It waits for a person to push to this pull request, or to run its CI again. */
  awaitsPull?: number;
  isMerged?: boolean;
}
