import type { Agent } from "../../agents/agent.ts";
import type { Entry } from "../../ledger/entry.ts";
import type { PlanAddress } from "../locate.ts";
import type { Overview } from "./overview.ts";

/** The flags of `pawl work`, and the ways to watch a run. */
export interface WorkOptions extends PlanAddress {
  /** A built-in agent's name, or several with commas between, in fallback order. */
  agent?: string;
  from?: string;
  skipBlockers?: boolean;
  allowRed?: boolean;
  acceptChanges?: boolean;
  maxRetries?: number;
  maxBlockers?: number;
  maxCycles?: number;
  /** US dollars, for the plan's whole life. It holds for later runs until another is given. */
  maxCost?: number;
  /** Ends the run as the first Ctrl-C does. */
  signal?: AbortSignal;
  /** Files that the caller writes during the run, such as its log. They count as no task's change. */
  outputFiles?: string[];
  /** Does the `work` role in place of the configured agents. */
  worker?: Agent;
  /** Asked before each attempt by an agent. A no ends the run there, as `INCOMPLETE`. */
  mayStart?(task: string): boolean;
  /** Called once, before anything is spent. */
  onStart?(overview: Overview): void;
  /** Called with each event, once it is on disk. */
  onEvent?(entry: Entry): void;
  /** Called with a short line on what an agent or a check is doing now. */
  onActivity?(text: string): void;
}
