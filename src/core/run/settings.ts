import type { Role } from "../agent.ts";
import type { Budget } from "../budget.ts";
import type { ProofMode } from "../proof/proof.ts";

/** The settings and flags that the core decides by. Each run records its own. Its budget is for the plan's whole life. */
export interface RunSettings extends Budget {
  /** The agents for each role, in fallback order. Those of `retry` do a task's attempts after the first. */
  agents: Record<Role, string[]> & { retry?: string[] };
  retries: number;
  blockers: number;
  cycles: number;
  backoffMs: number;
  /** How long an outage is waited out. Default: one round of calls. */
  outageMs?: number;
  /** What the flags said of the sandbox, if anything. */
  sandbox?: boolean;
  review: "phase" | "final" | "never";
  commit: "phase" | "task" | "never";
  /** Missing in the ledgers of runs from before there was proof. */
  proof?: ProofMode;
  setup?: string;
  teardown?: string;
  from?: string;
  allowRed: boolean;
  /** Old failures are excused at the final gate too. */
  knownRed?: boolean;
  skipBlockers: boolean;
  /** Passes the gates of the full lifecycle. */
  yes?: boolean;
  /** How many agents may work at once. Default: 1. */
  jobs?: number;
  /** How many attempts a retry makes at once. Default: 1. */
  tries?: number;
  /** How many small tasks may share a call. Default: 1. */
  batch?: number;
  /** A pipeline that is finished starts over. */
  again?: boolean;
  /** Whose logins the agents use, where a plan moves between machines. */
  seat?: string;
  /** Set where other plans run beside this one, so that a decision must name it. */
  slug?: string;
  /** No person has this clone, so decisions are replies on the issue. */
  byReply?: boolean;
  /** It was run with `--pr`. */
  forPull?: boolean;
  /** The flags that last for one run, as they were typed. */
  flags?: string;
  /** The command that resumes this run, if it is not `pawl work`. */
  resume?: string;
}

export const FINAL_GATE = "final";
export const OUTSIDE_GATE = "pull request";

/** Limits that no setting changes. */
export const MAX_CRASHES = 10;
export const MAX_HELD = 15;
export const MAX_PARTS = 8;
