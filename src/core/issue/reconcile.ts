// origin outranks a clone's branch, plan and ledger.
import type { Checkout, Origin } from "./view.ts";

/** Where the local branch should be. `isOvertaken`: origin's record has events that this clone's ledger lacks. */
export function goalOf({ pushed, baseTip, record }: Origin, isOvertaken: boolean): string | undefined {
  // The record of a clone that had committed nothing stands on the base.
  return pushed ?? (isOvertaken && !record?.facts.head ? baseTip : undefined);
}

/** How a local branch that is not at its goal gets there. One that is simply ahead stays, to be pushed. */
export function moveToGoal(local: {
  isOvertaken: boolean;
  /** It is at the commit that pawl last pushed, so a person has rewritten origin's branch since. */
  isLastPushed: boolean;
  isBehind: boolean;
  isAhead: boolean;
}): "reset" | "merge" | "stay" {
  if (local.isOvertaken || local.isLastPushed || local.isBehind) return "reset";
  return local.isAhead ? "stay" : "merge";
}

/** A tick stands for work. When that work is neither on the branch nor in the tree, the tick goes. A person's stays. */
export function withdrawnTicks({ tasks, hasLostCommits, holdsUncommittedWork }: Checkout): string[] {
  if (!hasLostCommits || holdsUncommittedWork) return [];
  return tasks.filter(({ state, evidence }) => state === "done" && evidence !== "claimed").map(({ id }) => id);
}
