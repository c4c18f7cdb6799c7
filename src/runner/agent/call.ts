import type { Conversation, Work } from "../../core/run/state.ts";
import type { ProcessSpec } from "../../system/supervisor-types.ts";

/** One call to an agent, in the checkout or in a job's worktree. */
export interface Call {
  seq: number;
  conversation: Conversation;
  /** The task's work so far. */
  work: Work;
  /** For a job: how many calls share what is left of the budget. */
  jobs?: number;
  onLeftovers?: ProcessSpec["onLeftovers"];
}
