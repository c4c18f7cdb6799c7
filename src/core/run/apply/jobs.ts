import { taskOf } from "../schedule.ts";
import { beginCall, endCall } from "./calls.ts";
import type { Handlers } from "./handlers.ts";
import { intentOf, markStarted } from "./transitions.ts";

export const jobEvents: Handlers = {
  "jobs-started"(state, { jobs }) {
    state.checks.baseline = undefined;
    state.failingInJobs.clear();
    for (const { slot, ...call } of jobs) {
      const task = taskOf(state, call.task);
      task.attempt ??= { task, by: "agent", suspicions: [] };
      task.attempt.job = { ...task.attempt.job, slot, stage: "preparing" };
      beginCall(state, { topic: "work", ...call });
      state.worktrees.add(slot);
      markStarted(state, task);
    }
  },

  "job-began"(state, { task: id, tree, position }) {
    const task = taskOf(state, id);
    const job = task.attempt?.job;
    if (!job) return;
    Object.assign(job, { stage: "working", position });
    if (job.work?.to === tree) return;
    job.work = { from: tree, to: tree };
    task.startedAt = state.now;
  },

  "job-ended"(state, { task: id, tree, ...report }) {
    const task = taskOf(state, id);
    const { job, conversation } = task.attempt ?? {};
    if (!job || !conversation) return;
    job.stage = "ended";
    if (job.work && tree) job.work.to = tree;
    // Jobs that meet one outage together count as one call, and one that got through before it does not end it.
    const { agent } = conversation;
    endCall(state, id, report, { isIdle: job.work?.from === tree, isKnown: state.failingInJobs.has(agent) });
    if (state.agents.has(agent)) state.failingInJobs.add(agent);
    if (conversation.answer) task.crashes = 0;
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
      task.attempt = attempt.incoming ? undefined : { task, by: attempt.by, suspicions: [] };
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
