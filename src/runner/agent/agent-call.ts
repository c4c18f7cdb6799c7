import type { Tree } from "../../core/changes.ts";
import type { Conversation } from "../../core/run/state.ts";
import type { Repository } from "../../workspace/repository.ts";
import type { RunContext } from "../context.ts";

/** One call to an agent, in the checkout or in a worktree. */
export interface Call {
  seq: number;
  conversation: Conversation;
  repository: Repository;
  /** The task's work so far. */
  work: { from: Tree; to: Tree };
  /** For a job: how many calls share what is left of the budget. */
  among?: number;
}

export const logOf = (
  { planPaths }: RunContext,
  { seq, conversation, among }: Pick<Call, "seq" | "conversation" | "among">,
  name = `${conversation.topic}.log`,
): string => planPaths.log(seq, among ? `${conversation.task}-${name}` : name);
