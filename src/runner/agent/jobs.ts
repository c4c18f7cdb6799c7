import { basename } from "node:path";
import { ALL_WORK } from "../../core/run/byproducts.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { markRuntimeLog } from "../checks/built-in-checks.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { isWhole, pathsBetween, sortChanges } from "../git/capture-changes.ts";
import { contextOfJob, prepareJobWorktree, removeJobWorktree, setUpJobWorktree } from "../git/job-worktrees.ts";
import { runAgent } from "./run-agent.ts";

export const runJobs: Effect<"jobs-started"> = async (context, intent) => {
  // One job's fault ends the others, so that none is at work behind a run that has failed.
  const fault = new AbortController();
  const joined = { ...context, signal: AbortSignal.any([context.signal, fault.signal]) };
  await Promise.all(intent.jobs.map(({ task }) => runJob(joined, intent, task).catch((error) => fault.abort(error))));
  fault.signal.throwIfAborted();
  const undone = [...(await reclaimStashes(context, intent.seq)), ...context.managed.reclaim(intent.seq)];
  return { type: "jobs-ended", intent: intent.seq, undone: undone.length > 0 ? undone : undefined };
};

async function runJob(run: RunContext, { seq, jobs }: Open<"jobs-started">, task: string): Promise<void> {
  const { state } = run;
  const { job, conversation } = taskOf(state, task).attempt ?? {};
  if (!job || !conversation) return;
  const partial = job.work && job.work.from !== job.work.to && (await isWhole(run, job.work)) ? job.work : undefined;
  const start = partial ?? { from: state.files.tree, to: state.files.tree };
  const worktree = await prepareJobWorktree(run, job.slot, start);
  const context = contextOfJob(run, worktree, task);

  const setUp = await setUpJobWorktree(context, worktree, seq);
  if (setUp.diagnosis) return run.record({ type: "worktree-failed", diagnosis: setUp.diagnosis });
  if (run.signal.aborted) return;
  // What `setup` writes is no work of the task's.
  const tree = partial?.to ?? setUp.tree ?? start.to;
  // The ignored files that were copied or set up there are not the agent's.
  if (run.settings.worktree?.copy?.length) await context.workspace.snapshot();
  await context.workspace.reviewIgnored("person", []);
  run.record({ type: "job-began", task, tree, position: await context.workspace.position() });

  // Byproducts are brought up to date when the work lands.
  const { byproducts, ...report } = await runAgent(context, {
    seq,
    conversation,
    work: job.work ?? start,
    jobs: jobs.length,
  });
  run.managed.takeNotesFrom(context.managed);
  run.record({ type: "job-ended", task, ...report });
}

/** Every worktree shares one list of stashes, so it is put right only when no job is at work. */
export async function reclaimStashes({ workspace, recorded }: RunContext, seq: number): Promise<string[]> {
  const { position } = recorded();
  return position ? workspace.reclaimStashes(position, `moved/${seq}`) : [];
}

export const mergeJob: Effect<"merge-started"> = async (context, { seq, task }) => {
  const { state, workspace, snapshotRef } = context;
  const { tree } = state.files;
  const { job, incoming } = taskOf(state, task).attempt ?? {};
  const work = job?.work ?? incoming ?? { from: tree, to: tree };
  // What a job made and then told git to ignore is in no snapshot, so that work is done again where it is needed.
  const canLand =
    (await isWhole(context, work)) &&
    !(job && (await pathsBetween(context, work.from, work.to)).some((path) => basename(path) === ".gitignore"));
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
