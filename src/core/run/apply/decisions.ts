import type { Tree } from "../../changes.ts";
import { GATE, restoredTask, rewoundBy, unfinishedTasks } from "../decisions.ts";
import { isQuestion } from "../questions.ts";
import { taskOf } from "../schedule.ts";
import type { State, Task } from "../state.ts";
import { forgetTests } from "../test-results.ts";
import type { Handlers } from "./handlers.ts";
import { answerGate } from "./lifecycle.ts";
import { dropJob, invalidateGates, reopen, saveWork, shelve, skip, untick } from "./transitions.ts";

export const decisionEvents: Handlers = {
  decided(state, { id, decision, tree }) {
    state.decisions.add(id);
    if (decision.kind === "stop") state.run.stopAsked = true;
    else if (decision.kind === "edit" && decision.isProposal)
      state.files.caveats = state.files.caveats.filter(({ kind }) => kind !== "proposal");
    else if (decision.kind === "approve") answerGate(state);
    else if (decision.kind === "revise") answerGate(state, decision.comment);
    else if (decision.kind === "set-aside" && tree) setAside(state, tree);
    else if (decision.kind === "repair") {
      state.gate.complaintKeys.add(decision.key);
      state.gate.complaints.push({ title: decision.title, complaint: decision.complaint });
    }
    if (!("task" in decision)) return;
    if (tree) forgetTests(state);
    if (decision.kind === "retry") retry(state, decision.task, decision.hint);
    else if (decision.kind === "skip") skip(state, taskOf(state, decision.task));
    else if (decision.kind === "split") split(state, taskOf(state, decision.task));
    else if (tree) (decision.kind === "restore" ? restore : rewind)(state, taskOf(state, decision.task), tree);
  },

  "decision-refused"(state, { id }) {
    state.decisions.add(id);
  },
};

/** A retry also overrules what pawl believed of the environment: a usage limit, or a check that broke under this very work. */
function retry(state: State, id: string, hint?: string): void {
  state.agents.clear();
  if (id === (state.active?.id ?? GATE)) {
    for (const name of state.checks.broken) state.checks.overruled.add(name);
    state.checks.broken.clear();
  }
  if (id === GATE && !state.tasks.has(id)) {
    Object.assign(state.gate, { blocked: undefined, crashes: 0, cycles: new Map() });
    if (hint) state.gate.hints.push(hint);
    for (const task of state.tasks.values()) {
      if (task.repair && (task.state === "blocked" || (hint && task.state === "pending"))) retry(state, task.id, hint);
    }
    return;
  }
  const task = taskOf(state, id);
  // Changed files may have reopened it since it asked.
  const question = isQuestion(task.lastBlock) && task.lastBlock;
  reopen(state, task);
  task.requested = true;
  state.run.leftBehind.delete(id);
  if (hint === undefined) return;
  if (question) task.answers = [...(task.answers ?? []), { question, answer: hint }];
  else task.hints.push(hint);
  // An attempt that is open has not been told the hint.
  if (task.attempt?.job && task.attempt.conversation) task.attempt.conversation.session = undefined;
  else task.attempt = undefined;
}

function split(state: State, task: Task): void {
  shelve(state, task);
  reopen(state, task);
  task.requested = task.splitDue = true;
  task.savedWork = undefined;
}

function restore(state: State, task: Task, tree: Tree): void {
  const earlier = restoredTask(state);
  if (earlier) hold(state, earlier);
  const base = moveTo(state, tree);
  dropJob(task);
  reopen(state, task);
  task.base = base;
  task.savedWork = undefined;
  task.recheck = "related";
  task.requested = true;
  state.active = task;
}

/** Its work passed once, and stays in the tree to be checked with the work that is restored on top of it. */
function hold(state: State, task: Task): void {
  const to = state.files.wanted?.to ?? state.files.tree;
  Object.assign(task, { state: "held", recheck: undefined, work: { from: task.base, to }, acceptedAt: state.seq });
  state.held.push(task);
  state.active = task.attempt = undefined;
}

function rewind(state: State, task: Task, tree: Tree): void {
  const rewound = rewoundBy(state, task);
  moveTo(state, tree);
  // An old failure that the work had fixed comes back, and is not the next task's.
  if (state.checks.redWithoutWork.size > 0) state.checks.baseline ??= { tier: "final" };
  for (const each of rewound) {
    untick(state, each);
    each.isRewound = true;
  }
}

/** No person asked for this, so it grants no attempts. */
function setAside(state: State, tree: Tree): void {
  const unfinished = unfinishedTasks(state);
  if (state.active) saveWork(state, state.active);
  moveTo(state, tree);
  for (const task of unfinished) {
    const { granted, evidence } = task;
    untick(state, task);
    Object.assign(task, { granted, recheck: "set-aside", savedWork: { evidence } });
  }
  state.gate.commitDue = false;
}

/** Gives the tree that the move was worked out from: the present one, less any unaccepted work. */
function moveTo(state: State, tree: Tree): Tree {
  if (state.active) shelve(state, state.active);
  const { to: base = state.files.tree, keepAs = "before-restore" } = state.files.wanted ?? {};
  state.files.wanted = { to: tree, keepAs };
  invalidateGates(state);
  return base;
}
