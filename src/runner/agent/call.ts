import type { JobId } from "../../core/run/events.ts";
import type { Conversation, Work } from "../../core/run/state.ts";
import type { ProcessSpec } from "../../system/supervisor-types.ts";

/** One call to an agent, in the checkout or in a job's worktree. */
export interface Call {
  seq: number;
  conversation: Conversation;
  /** The task's work so far. */
  work: Work;
  job?: JobId;
  onLeftovers?: ProcessSpec["onLeftovers"];
}
