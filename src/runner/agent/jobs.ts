import { basename } from "node:path";
import { clearHookContext } from "../../checks/guard/hook-context.ts";
import type { Result } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { isWhole, pathsBetween } from "../git/capture-changes.ts";
import {
  findJobWorktree,
  keepJobWorktree,
  prepareJobWorktree,
  removeJobWorktree,
  runInJobWorktree,
} from "../git/job-worktrees.ts";
import { type Call, logOf } from "./agent-call.ts";
import { workAnswer } from "./answers.ts";
import { callAgent } from "./run-agent.ts";

export const runJobs: Effect<"jobs-started"> = async (context, intent) => {
  // One job's fault ends the others, so that none is at work behind a run that has failed.
  const fault = new AbortController();
  const joined = { ...context, signal: AbortSignal.any([context.signal, fault.signal]) };
  await Promise.all(intent.jobs.map(({ task }) => runJob(joined, intent, task).catch((error) => fault.abort(error))));
  fault.signal.throwIfAborted();
  const undone = context.managed.reclaim(intent.seq);
  return { type: "jobs-ended", intent: intent.seq, undone: undone.length > 0 ? undone : undefined };
};

async function runJob(context: RunContext, { seq, jobs }: Open<"jobs-started">, task: string): Promise<void> {
  const { state, signal } = context;
  const { job } = taskOf(state, task);
  if (!job) return;
  const partial =
    job.work && job.work.from !== job.work.to && (await isWhole(context, job.work)) ? job.work : undefined;
  const start = partial ?? { from: state.files.tree, to: state.files.tree };
  const worktree = await prepareJobWorktree(context, job.slot, start);
  let tree = start.to;
  if (!worktree.isSetUp && context.settings.setup) {
    const diagnosis = await runInJobWorktree(context, worktree, seq, "setup");
    if (diagnosis) return context.record({ type: "worktree-failed", diagnosis });
    // What `setup` writes is no work of the task's.
    if (!partial) tree = await keepJobWorktree(worktree);
  }
  if (signal.aborted) return;
  worktree.isSetUp = true;
  context.record({ type: "job-began", task, tree });

  const call: Call = {
    seq,
    conversation: job.conversation,
    repository: worktree.repository,
    work: job.work ?? start,
    among: jobs.length,
  };
  const { result, ...report } = await callAgent(context, call).finally(() =>
    clearHookContext(worktree.repository.gitDir),
  );
  tree = await keepJobWorktree(worktree);
  context.record({ type: "job-ended", task, tree, ...report, answer: await workAnswer(context, call, result, tree) });
}

/** After a crash, each job that was at work keeps what it had done. */
export async function settleJobs(context: RunContext, { seq, jobs }: Open<"jobs-started">): Promise<Result> {
  for (const { task, slot } of jobs) {
    const { job } = taskOf(context.state, task);
    if (job?.stage !== "working") continue;
    const worktree = await findJobWorktree(context, slot);
    const log = logOf(context, { seq, conversation: job.conversation, among: jobs.length });
    const tree = worktree && (await keepJobWorktree(worktree));
    context.record({ type: "job-ended", task, tree, answer: { end: "interrupted" }, ms: 0, log });
  }
  return { type: "jobs-ended", intent: seq };
}

export const mergeJob: Effect<"merge-started"> = async (context, { seq, task }) => {
  const { state, workspace } = context;
  const { tree } = state.files;
  const { work = { from: tree, to: tree } } = taskOf(state, task).job ?? {};
  // What a job made and then told git to ignore is in no snapshot, so that work is done again where it is needed.
  const canLand =
    (await isWhole(context, work)) &&
    !(await pathsBetween(context, work.from, work.to)).some((path) => basename(path) === ".gitignore");
  const merged = canLand ? await workspace.merge(tree, work.from, work.to) : { conflicts: [] };
  if ("tree" in merged) await workspace.keep("snapshots", merged.tree);
  return { type: "merge-ended", intent: seq, ...merged };
};

export const sweep: Effect<"sweep-started"> = async (context, { seq, slots }) => {
  await Promise.all(slots.map((slot) => removeJobWorktree(context, slot, seq)));
  return { type: "sweep-ended", intent: seq };
};
