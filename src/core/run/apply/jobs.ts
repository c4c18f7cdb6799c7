import { taskOf } from "../schedule.ts";
import { conversationAfter, countSpend, recordAnswer, takeReply } from "./calls.ts";
import type { Handlers } from "./handlers.ts";
import { intentOf, markStarted } from "./transitions.ts";

export const jobEvents: Handlers = {
  "jobs-started"(state, { jobs }) {
    state.checks.baseline = undefined;
    state.failingInJobs.clear();
    for (const { slot, ...call } of jobs) {
      const task = taskOf(state, call.task);
      const conversation = conversationAfter(task.job?.conversation, { topic: "work", ...call });
      task.job = { work: task.job?.work, slot, conversation, stage: "preparing" };
      state.worktrees.add(slot);
      markStarted(state, task);
    }
  },

  "job-began"(state, { task: id, tree }) {
    const task = taskOf(state, id);
    if (!task.job) return;
    task.job.stage = "working";
    if (task.job.work?.to === tree) return;
    task.job.work = { from: tree, to: tree };
    task.startedAt = state.now;
  },

  "job-ended"(state, { task: id, tree, ...report }) {
    const task = taskOf(state, id);
    const { job } = task;
    if (!job) return;
    job.stage = "ended";
    if (job.work && tree) job.work.to = tree;
    countSpend(state, job.conversation, report);
    // Jobs that meet one outage together count as one call, and one that got through before it does not end it.
    const { agent } = job.conversation;
    recordAnswer(state, job.conversation, report.answer, {
      isIdle: job.work?.from === tree,
      isKnown: state.failingInJobs.has(agent),
    });
    if (state.agents.has(agent)) state.failingInJobs.add(agent);
    if (job.conversation.answer) task.crashes = 0;
  },

  "worktree-failed"({ run }, { diagnosis: { error, next } }) {
    const hints = [next, "If it needs an ignored file, name that under `worktree: { copy: [...] }` in pawl.yaml."];
    run.setback = { verdict: "WAITING", reason: "The setup command failed in a worktree.", error, hints };
  },

  "merge-ended"(state, event) {
    const task = taskOf(state, intentOf(state, "merge-started").task);
    const { job } = task;
    task.job = undefined;
    task.conflicted = "conflicts" in event;
    if (!job || "conflicts" in event) return;
    if (event.tree !== state.files.tree) state.files.wanted = { to: event.tree, keepAs: "snapshots", isLanding: true };
    // A session belongs to the folder in which it began.
    state.conversation = { ...job.conversation, session: undefined };
    takeReply(state, job.conversation.answer);
  },

  "sweep-ended"({ worktrees }) {
    worktrees.clear();
  },
};
