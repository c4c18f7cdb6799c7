import type { Tree } from "../../core/changes.ts";
import { jobsAtWork } from "../../core/run/in-flight.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { deadEndOf } from "../../knowledge/scratchpad.ts";
import { sleepUntil } from "../../system/sleep.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { dueDecision } from "../decisions/apply-decisions.ts";
import { capture } from "../git/capture-changes.ts";
import { followPlan } from "./moved-plan.ts";
import { digest } from "./pins.ts";

export const restore: Effect<"restore-started"> = async (context, intent) => {
  const tree = await targetOf(context, intent);
  await context.workspace.keep("snapshots", tree);
  const { files } = context.state;
  // Work that lands changes its own files, and leaves what has been written beside them since pawl last looked.
  const from = files.wanted?.isLanding ? files.tree : await capture(context);
  await context.workspace.restore(from, tree, intent.keepAs);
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
  const { document } = managed;
  return {
    type: "plan-edit-ended",
    intent: seq,
    digest: document.plan.warnings.length > 0 ? undefined : digest(document.text()),
  };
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

export const wait: Effect<"wait-started"> = async (context, { seq, until }) => {
  const { state, signal } = context;
  const jobs = jobsAtWork(state);
  const hasNews = () => !!state.run.setback || jobs.some(({ conversation }) => conversation?.answer);
  await sleepUntil(until, signal, () => hasNews() || dueDecision(context) !== undefined);
  return { type: "wait-ended", intent: seq };
};
