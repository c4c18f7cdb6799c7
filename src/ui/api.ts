// What the server sends and the page reads. Both compile against it, so it imports only the core.
import type { EpicStatus } from "../core/epic/status.ts";
import type { FileDiff } from "../core/file-diff.ts";
import type { AttemptSummary, Span, Timeline } from "../core/history.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Status, TaskStatus, Verdict } from "../core/run/status.ts";

export interface Listing {
  repository: string;
  /** The one that ran last comes first. */
  plans: PlanSummary[];
  epics: EpicSummary[];
}

export interface EpicSummary extends EpicStatus {
  /** For each story whose plan is in this clone, that plan's id. */
  plans: Record<IssueKey, string>;
  /** As in `PlanView`. */
  next: string;
  resume?: string;
}

export interface PlanSummary {
  id: string;
  title: string;
  path: string;
  slug: string;
  /** The folder of its working tree, unless that is the one where `pawl ui` runs. */
  worktree?: string;
  /** Missing when the plan or its ledger cannot be read. */
  verdict?: Verdict;
  done: number;
  total: number;
}

export interface PlanView {
  status: Status;
  timeline: Timeline;
  attempts: AttemptSummary[];
  /** What waits for approval. */
  proposal?: { stage: string; path: string; text: string };
  /** Why a gate stopped the run, if one did. */
  blockedGate?: string;
  /** What a person should know, beside the blocked tasks. */
  doubts: { heading: string; items: string[] }[];
  /** The command that goes on from here. */
  next: string;
  /** The command that last ran it, while the page may start that again. */
  resume?: string;
  /** The tasks that each of these decisions can be made about. */
  choices: Record<"split" | "restore" | "rewind", string[]>;
}

/** One line of a task's history: something that pawl did, or concluded. */
export interface Step {
  seq: number;
  at: string;
  headline: string;
  details: string;
  tone?: "good" | "bad";
  span?: Span;
  logs: LogLink[];
}

export interface LogLink {
  /** Its place among the logs of its step. */
  index: number;
  name: string;
  status?: "passed" | "failed";
}

export interface Text {
  text: string;
  /** Whether some of it was left out, for its size. */
  isCut: boolean;
  /** A built-in agent's events, in words. */
  readable?: string;
}

export interface TaskChanges {
  files: FileDiff[];
  notes: string[];
}

export interface SearchResult {
  /** The first of them, in the order of the listing. */
  matches: { plan: Pick<PlanSummary, "id" | "title" | "path">; task: TaskStatus }[];
  total: number;
}

/** The page's buttons. It cannot edit a plan, because a plan names commands to run. */
export type PageDecision = { answers?: string } & (
  | { kind: "retry"; task: string; hint?: string }
  | { kind: "skip" | "split"; task: string }
  | { kind: "restore" | "rewind"; task: string; answers: string }
  | { kind: "revise"; comment: string }
  | { kind: "approve" | "stop" }
);

export interface DecisionResult {
  uptake: "live-run" | "next-run" | "done" | "needless";
}

export interface ApiError {
  error: string;
  hints: readonly string[];
}
