import { basename } from "node:path";
import { clearHookContext } from "../../checks/guard/hook-context.ts";
import type { Result } from "../../core/events.ts";
import { taskOf } from "../../core/schedule.ts";
import { isWhole, pathsBetween } from "../aftermath.ts";
import { workAnswer } from "../answers.ts";
import { findBench, keepBench, prepareBench, removeBench, runAtBench } from "../benches.ts";
import { type Call, callAgent, logOf } from "../calling.ts";
import type { Effect, Open, Session } from "../session.ts";

export const runJobs: Effect<"jobs-started"> = async (session, intent) => {
  // One job's fault ends the others, so that none is at work behind a run that has failed.
  const fault = new AbortController();
  const joined = { ...session, signal: AbortSignal.any([session.signal, fault.signal]) };
  await Promise.all(intent.jobs.map(({ task }) => runJob(joined, intent, task).catch((error) => fault.abort(error))));
  fault.signal.throwIfAborted();
  const undone = session.own.reclaim(intent.seq);
  return { type: "jobs-ended", intent: intent.seq, undone: undone.length > 0 ? undone : undefined };
};

async function runJob(session: Session, { seq, jobs }: Open<"jobs-started">, task: string): Promise<void> {
  const { state, signal } = session;
  const { job } = taskOf(state, task);
  if (!job) return;
  const partial =
    job.work && job.work.from !== job.work.to && (await isWhole(session, job.work)) ? job.work : undefined;
  const start = partial ?? { from: state.files.tree, to: state.files.tree };
  const bench = await prepareBench(session, job.slot, start);
  let tree = start.to;
  if (!bench.isSetUp && session.settings.setup) {
    const diagnosis = await runAtBench(session, bench, seq, "setup");
    if (diagnosis) return session.record({ type: "worktree-failed", diagnosis });
    // What `setup` writes is no work of the task's.
    if (!partial) tree = await keepBench(bench);
  }
  if (signal.aborted) return;
  bench.isSetUp = true;
  session.record({ type: "job-began", task, tree });

  const call: Call = { seq, talk: job.talk, repository: bench.repository, work: job.work ?? start, among: jobs.length };
  const { result, ...report } = await callAgent(session, call).finally(() => clearHookContext(bench.repository.gitDir));
  tree = await keepBench(bench);
  session.record({ type: "job-ended", task, tree, ...report, answer: await workAnswer(session, call, result, tree) });
}

/** After a crash, each job that was at work keeps what it had done. */
export async function settleJobs(session: Session, { seq, jobs }: Open<"jobs-started">): Promise<Result> {
  for (const { task, slot } of jobs) {
    const { job } = taskOf(session.state, task);
    if (job?.stage !== "working") continue;
    const bench = await findBench(session, slot);
    const log = logOf(session, { seq, talk: job.talk, among: jobs.length });
    const tree = bench && (await keepBench(bench));
    session.record({ type: "job-ended", task, tree, answer: { end: "interrupted" }, ms: 0, log });
  }
  return { type: "jobs-ended", intent: seq };
}

export const mergeJob: Effect<"merge-started"> = async (session, { seq, task }) => {
  const { state, workspace } = session;
  const { tree } = state.files;
  const { work = { from: tree, to: tree } } = taskOf(state, task).job ?? {};
  // What a job made and then told git to ignore is in no snapshot, so that work is done again where it is needed.
  const canLand =
    (await isWhole(session, work)) &&
    !(await pathsBetween(session, work.from, work.to)).some((path) => basename(path) === ".gitignore");
  const merged = canLand ? await workspace.merge(tree, work.from, work.to) : { conflicts: [] };
  if ("tree" in merged) await workspace.keep("snapshots", merged.tree);
  return { type: "merge-ended", intent: seq, ...merged };
};

export const sweep: Effect<"sweep-started"> = async (session, { seq, slots }) => {
  await Promise.all(slots.map((slot) => removeBench(session, slot, seq)));
  return { type: "sweep-ended", intent: seq };
};
