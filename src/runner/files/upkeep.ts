import type { Tree } from "../../core/changes.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { deadEndOf } from "../../knowledge/scratchpad.ts";
import { sleepUntil } from "../../system/sleep.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { pendingDecisions } from "../decisions/inbox.ts";
import { capture } from "../git/capture-changes.ts";
import { followPlan } from "./moved-plan.ts";

export const restore: Effect<"restore-started"> = async (context, intent) => {
  const tree = await targetOf(context, intent);
  await context.workspace.keep("snapshots", tree);
  await context.workspace.restore(await capture(context), tree, intent.keepAs);
  followPlan(context);
  return { type: "restore-ended", intent: intent.seq, tree };
};

export const targetOf = async (
  { workspace, state }: RunContext,
  { to, paths }: Open<"restore-started">,
): Promise<Tree> => (paths ? workspace.graft(state.files.tree, to, paths) : to);

export const editPlan: Effect<"plan-edit-started"> = async ({ managed }, { seq, edits }) => {
  managed.reclaim(seq);
  managed.editPlan(edits);
  return { type: "plan-edit-ended", intent: seq };
};

export const nameRepair: Effect<"repair-started"> = async ({ managed }, { seq, after }) => {
  const [task = ""] = managed.document.newIds(after, 1, "repair");
  return { type: "repair-ended", intent: seq, task };
};

export const noteDeadEnd: Effect<"dead-end-started"> = async ({ managed, state, planPaths }, { seq, task }) => {
  const entry = deadEndOf(taskOf(state, task), state.now);
  // Its time is left out, because a crash may have come between the write and its record.
  const isWritten = managed.scratchpad.endsWith(entry.slice(entry.indexOf("]")));
  if (!isWritten) managed.write(planPaths.scratchpad, managed.scratchpad + entry);
  return { type: "dead-end-ended", intent: seq };
};

export const wait: Effect<"wait-started"> = async ({ planPaths, signal }, { seq, until }) => {
  await sleepUntil(until, signal, () => pendingDecisions(planPaths).length > 0);
  return { type: "wait-ended", intent: seq };
};
