import type { Budget } from "../budget.ts";
import type { IssueKey } from "../issue-key.ts";
import type { Ending } from "../run/events.ts";
import type { Graph } from "./graph.ts";

// These types enter Temporal's histories, so their keys are a stored format.

/** An epic as the forge shows it. Like all in this folder's signatures it is plain data, with no time in it. */
export interface EpicView {
  epic: IssueKey;
  /** The repository's default branch. */
  trunk: string;
  graph: Graph;
  stories: Record<IssueKey, StoryView>;
  /** What the state marker says, if there is one. */
  record?: EpicRecord;
  /** An ejected story, if the labelling of its dependents was begun and not finished. */
  walking?: IssueKey;
}

export interface StoryView {
  title: string;
  isOpen: boolean;
  labels: string[];
  /** Left out where it is the epic's own, with another number. */
  url?: string;
  /** `live`: an instance is at work on it. `stale`: that instance died, or its lease ran out. */
  claim?: { state: "live" | "stale"; isThisClone: boolean };
  branch?: string;
  pull?: {
    number: number;
    url: string;
    state: "open" | "merged" | "closed";
    head: string;
    base: string;
    mergeCommit?: string;
  };
  /** The commit at which checks, review and CI last passed. */
  verified?: string;
  /** US dollars so far. */
  usd: number;
  tokens?: number;
}

/** The five statuses of the state marker. */
export type RecordedState = "pending" | "in_flight" | "merged" | "ejected" | "blocked";

/** `ready`: its pull request is open and has passed. The marker calls that `in_flight`. */
export type StoryState = RecordedState | "ready";

export interface EpicRecord extends Budget {
  stories: Record<IssueKey, RecordedState>;
  /** For each ejected story whose dependents have been labelled, those stories. Missing in a marker by maverick. */
  labelled?: Record<IssueKey, IssueKey[]>;
  spent: Record<IssueKey, number>;
  /** Kept only while there is a limit on them. */
  tokens?: Record<IssueKey, number>;
  /** Those that are recorded as `merged` only because they were closed. One that is reopened is worked on again. */
  closed?: IssueKey[];
}

/** What one run of the epic knows of itself. */
export interface EpicRun extends Budget {
  jobs: number;
  merge: boolean;
  /** The time that `--until` gives has come. */
  isPastDeadline?: boolean;
  running: IssueKey[];
  /** How each story last ended, in this run of the epic. */
  turns: Record<IssueKey, StoryResult>;
  /** Dollars and tokens, by story. They run ahead of the forge, which learns of a cost only at the next push. */
  spent?: Record<IssueKey, number>;
  tokens?: Record<IssueKey, number>;
}

/** What a story is built on: a branch, and the dependencies that have been merged. */
export interface BaseBranch {
  base: string;
  merged: IssueKey[];
}

/** How one run of a story ended. */
export interface StoryResult {
  /** What it was built on. */
  footing: BaseBranch;
  verdict: Ending;
  reason: string;
  hints: string[];
  awaitsApproval?: boolean;
  awaitsPull?: number;
}

export interface EpicEnding {
  verdict: Ending;
  reason: string;
  hints: string[];
}

/** Its budget is for the story's whole life. */
export type Start = { type: "start"; story: IssueKey; footing: BaseBranch; merge: boolean } & Budget;

export type EpicAction =
  /** Label what depends on an ejected story. `labelled` are the descendants to leave alone. */
  | { type: "label-dependents"; ejected: IssueKey; descendants: IssueKey[]; labelled: IssueKey[] }
  | { type: "unblock"; story: IssueKey; blocker: IssueKey }
  | { type: "record"; record: EpicRecord }
  /** Clear the stale claim on a story that needs no more work. */
  | { type: "clear-claim"; story: IssueKey }
  | { type: "stop"; story: IssueKey }
  | Start
  /** Until a story of this run ends, or the forge may have changed. */
  | { type: "wait"; elsewhere: IssueKey[] }
  | ({ type: "end"; closes: boolean } & EpicEnding);
