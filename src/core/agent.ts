export type Role = "work" | "review" | "split" | "discover" | "plan" | "compound";

export type AgentFailureKind =
  /** 429, 5xx, a dropped or stalled connection. */
  | "outage"
  | "usage-limit"
  | "login"
  | "no-credit"
  | "missing-program"
  /** The agent refuses its own flags, settings or model name. */
  | "misconfigured"
  /** The session to resume is gone. */
  | "session-lost"
  /** The spending cap that pawl passed was reached. */
  | "budget"
  /** It ended on a write that pawl's sandbox refused. */
  | "sandbox"
  | "crash"
  | "refusal"
  /** No output for the idle limit. */
  | "stall"
  | "out-of-time"
  | "out-of-turns"
  | "out-of-context";

export interface AgentFailure {
  kind: AgentFailureKind;
  /** The agent's own words. At most 2,000 characters. */
  error: string;
  /** For a failure that a person must mend: how, for this agent. */
  fix?: string;
  /** When the provider said to come back, in epoch milliseconds. */
  retryAt?: number;
}

/** What one call used, and not its session so far. `input` leaves out what `cached` counts. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
  /** Missing when the agent reports no cost, and its model has no known price. */
  usd?: number;
  /** Some of `usd` was worked out from a table of prices. */
  estimated?: boolean;
}

export interface Denial {
  tool: string;
  /** The path or the command that it was denied for. */
  target?: string;
  /** The setting that would allow it. */
  fix: string;
}

export const describeDenial = ({ tool, target }: Denial): string =>
  tool === "write" && target ? `a write to ${target}` : `the tool ${tool}${target ? ` for ${target}` : ""}`;
