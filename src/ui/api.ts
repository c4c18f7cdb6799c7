// What the server sends and the page reads. Both compile against it, so it imports only the core.
import type { Usage } from "../core/agent.ts";
import type { EpicStatus } from "../core/epic/status.ts";
import type { Status, Verdict } from "../core/run/status.ts";

export interface Listing {
  repository: string;
  /** The one that ran last comes first. */
  plans: PlanSummary[];
  epics: EpicSummary[];
}

export interface EpicSummary extends EpicStatus {
  /** For each story whose plan is in this clone, that plan's id. */
  plans: Record<number, string>;
}

export interface PlanSummary {
  id: string;
  title: string;
  path: string;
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
  /** What waits for approval. */
  proposal?: { stage: string; path: string; text: string };
  /** Why a gate stopped the run, if one did. */
  blockedGate?: string;
  /** What a person should know, beside the blocked tasks. */
  doubts: { heading: string; items: string[] }[];
  /** The command that goes on from here. */
  next: string;
}

/** Its times are milliseconds of running: the clock stands still between runs. */
export interface Timeline {
  spans: Span[];
  runs: { at: string; from: number }[];
  /** The clock at the last event, and when that was. */
  last: { at: string; ms: number };
}

export interface Span {
  seq: number;
  kind: "agent" | "check" | "commit" | "wait";
  /** Missing for work on the plan as a whole, such as a gate. */
  task?: string;
  attempt?: number;
  label: string;
  from: number;
  to: number;
  end: "open" | "good" | "bad" | "cut";
  usage?: Usage;
  /** When a wait is to end, in epoch milliseconds. */
  until?: number;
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

/** The page's buttons. The decisions that move files stay with the commands, which say how to undo them. */
export type PageDecision =
  | { kind: "retry"; task: string; hint?: string }
  | { kind: "skip"; task: string }
  | { kind: "revise"; comment: string }
  | { kind: "approve" | "stop" };

export interface DecisionResult {
  uptake: "live-run" | "next-run" | "done" | "needless";
}

export interface ApiError {
  error: string;
  hints: readonly string[];
}
