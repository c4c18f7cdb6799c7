/** The settings and flags that the core decides by. Each run records its own. */
export interface Terms {
  /** The agents for each role, in fallback order. */
  agents: Record<"work" | "review" | "split", string[]>;
  retries: number;
  blockers: number;
  cycles: number;
  backoffMs: number;
  /** US dollars, for the plan's whole life. */
  maxCost?: number;
  review: "phase" | "final" | "never";
  commit: "phase" | "task" | "never";
  setup?: string;
  teardown?: string;
  from?: string;
  allowRed: boolean;
  skipBlockers: boolean;
}

export const FINAL_GATE = "final";

/** Limits that no setting changes. */
export const CALLS_PER_OUTAGE = 3;
export const COOL_DOWN_MS = 5 * 60_000;
export const UNKNOWN_RESET_MS = 30 * 60_000;
export const MAX_LIMIT_WAITS = 12;
export const MAX_CRASHES = 10;
export const MAX_HELD = 15;
export const MAX_PARTS = 8;
