import { attemptOf, tryOf } from "../attempt.ts";
import { allowanceFor } from "../in-flight.ts";
import { taskOf } from "../schedule.ts";
import type { State } from "../state.ts";
import { waitingTries } from "../tries.ts";
import { addUsage, beginCall, endCall } from "./calls.ts";
import type { Handlers } from "./handlers.ts";
import { intentOf, markStarted } from "./transitions.ts";

export const jobEvents: Handlers = {
  "jobs-started"(state, { jobs }) {
    state.checks.baseline = undefined;
    if (state.openJobs.size === 0) state.positionBeforeJobs = state.files.position;
    // Tries start one after another, and share what is left as if they had started together.
    const sharing = jobs.reduce((sum, { task }) => sum + (waitingTries(taskOf(state, task)).length || 1), 0);
    const allowance = allowanceFor(state, sharing);
    for (const { slot, ...call } of jobs) {
      const task = taskOf(state, call.task);
      if (call.try === undefined) task.attempt ??= { task, by: "agent", suspicions: [] };
      const attempt = attemptOf(state, call);
      if (!attempt) continue;
      const start = tryOf(state, call)?.start;
      attempt.job = { work: start && { ...start }, ...attempt.job, slot, seq: state.seq, stage: "preparing" };
      beginCall(state, { topic: "work", ...call }, allowance);
      state.worktrees.add(slot);
      markStarted(state, task);
    }
  },

  "job-began"(state, { tree, position, ...id }) {
    const { job, task } = attemptOf(state, id) ?? {};
    if (!job || !task) return;
    Object.assign(job, { stage: "working", position });
    if (job.work?.to !== tree) job.work = { from: tree, to: tree };
    task.startedAt = state.now;
  },

  "job-ended"(state, event) {
    const { tree, ref, usage } = event;
    const { job, conversation, task } = attemptOf(state, event) ?? {};
    if (!job || !conversation || !task) return;
    job.stage = "ended";
    if (job.work && tree) job.work.to = tree;
    endCall(state, event, event, job.work?.from === tree);
    if (conversation.answer) task.crashes = 0;
    const tried = tryOf(state, event);
    if (tried)
      Object.assign(tried, { ref: ref ?? tried.ref, usage: usage ? addUsage(tried.usage, usage) : tried.usage });
  },

  "worktree-failed"({ run }, { diagnosis: { error, next } }) {
    const hints = [next, "If it needs an ignored file, name that under `worktree: { copy: [...] }` in pawl.yaml."];
    run.setback = { verdict: "WAITING", reason: "The setup command failed in a worktree.", error, hints };
  },

  "merge-ended"(state, event) {
    const task = taskOf(state, intentOf(state, "merge-started").task);
    const { attempt } = task;
    task.conflicted = "conflicts" in event;
    if (!attempt) return;
    if ("conflicts" in event) {
      // With none of its saved work in the tree, there is nothing to check, and the task starts anew.
      if (attempt.incoming) state.active = task.recheck = undefined;
      task.attempt = attempt.incoming ? undefined : { task, by: attempt.by, try: attempt.try, suspicions: [] };
      return;
    }
    attempt.job = attempt.incoming = undefined;
    // A session belongs to the folder in which it began.
    if (attempt.conversation) attempt.conversation.session = undefined;
    if (event.byproducts) state.files.byproducts = event.byproducts;
    if (event.tree !== state.files.tree) state.files.wanted = { to: event.tree, keepAs: "snapshots", isLanding: true };
  },

  "sweep-ended"({ worktrees }) {
    worktrees.clear();
  },
};

/** A job that never came to its call ends with its intent. */
export function closeJobs(state: State, seq: number): void {
  for (const id of state.openJobs.get(seq) ?? []) {
    const job = attemptOf(state, id)?.job;
    if (job?.seq === seq) job.stage = "ended";
  }
  state.openJobs.delete(seq);
}
