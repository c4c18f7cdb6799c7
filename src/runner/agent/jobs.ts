import { isIgnoreFile } from "../../core/file-kinds.ts";
import { acceptedTree, attemptOf } from "../../core/run/attempt.ts";
import { ALL_WORK } from "../../core/run/byproducts.ts";
import type { JobRequest } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { refOfTry } from "../../core/run/tries.ts";
import { markRuntimeLog } from "../checks/built-in-checks.ts";
import type { Effect, RunContext } from "../context.ts";
import { isWhole, pathsBetween, sortChanges } from "../git/capture-changes.ts";
import { contextOfJob, prepareJobWorktree, removeJobWorktree, setUpJobWorktree } from "../git/job-worktrees.ts";
import { runAgent } from "./run-agent.ts";

/** One call in a worktree, which starts from the work that has been accepted by now. */
export async function runJob(run: RunContext, seq: number, request: JobRequest): Promise<void> {
  const { state } = run;
  const id = { task: request.task, try: request.try };
  const { job, conversation } = attemptOf(state, id) ?? {};
  if (!job || !conversation) return;
  const accepted = acceptedTree(state);
  const partial = job.work && job.work.from !== job.work.to && (await isWhole(run, job.work)) ? job.work : undefined;
  const start = partial ?? { from: accepted, to: accepted };
  const worktree = await prepareJobWorktree(run, job.slot, start);
  const context = contextOfJob(run, worktree, id);

  const setUp = await setUpJobWorktree(context, worktree, seq);
  if (setUp.diagnosis) return run.record({ type: "worktree-failed", diagnosis: setUp.diagnosis });
  if (run.signal.aborted) return;
  // What `setup` writes is no work of the task's.
  const tree = partial?.to ?? setUp.tree ?? start.to;
  // The ignored files that were copied or set up there are not the agent's.
  if (run.settings.worktree?.copy?.length) await context.workspace.snapshot();
  await context.workspace.reviewIgnored("person", []);
  run.record({ type: "job-began", ...id, tree, position: await context.workspace.position() });

  // Byproducts are brought up to date when the work lands.
  const { byproducts, ...report } = await runAgent(context, { seq, conversation, work: job.work ?? start, job: id });
  const ref = id.try === undefined ? undefined : await context.workspace.keep(refOfTry(id.task, id.try), report.tree);
  run.managed.takeNotesFrom(context.managed);
  run.record({ type: "job-ended", ...id, ...report, ref });
}

/** Every worktree shares one list of stashes, so it is put right only when no job is at work. */
export async function reclaimStashes({ workspace, state }: RunContext, seq: number): Promise<string[]> {
  return state.positionBeforeJobs ? workspace.reclaimStashes(state.positionBeforeJobs, `moved/${seq}`) : [];
}

export const mergeJob: Effect<"merge-started"> = async (context, { seq, task }) => {
  const { state, workspace, snapshotRef } = context;
  const { tree } = state.files;
  const { job, incoming } = taskOf(state, task).attempt ?? {};
  const work = job?.work ?? incoming ?? { from: tree, to: tree };
  // What a job made and then told git to ignore is in no snapshot, so that work is done again where it is needed.
  const canLand =
    (await isWhole(context, work)) && !(job && (await pathsBetween(context, work.from, work.to)).some(isIgnoreFile));
  const merged = canLand ? await workspace.merge(tree, work.from, work.to) : { conflicts: [] };
  if ("conflicts" in merged) return { type: "merge-ended", intent: seq, ...merged };
  await Promise.all([workspace.keep(snapshotRef, merged.tree), markRuntimeLog(context)]);
  return {
    type: "merge-ended",
    intent: seq,
    ...merged,
    ...(await sortChanges(context, merged.tree, ALL_WORK)),
  };
};

export const removeJobWorktrees: Effect<"sweep-started"> = async (context, { seq, slots }) => {
  await Promise.all(slots.map((slot) => removeJobWorktree(context, slot, seq)));
  return { type: "sweep-ended", intent: seq };
};
