import { unmeasured } from "../../proof/proof.ts";
import { attemptOf, conversationHolder, currentAttempt, remindersOf } from "../attempt.ts";
import type { Evidence } from "../events.ts";
import { evidenceOfChecks } from "../evidence.ts";
import { updateKnown } from "../known-failures.ts";
import { tickNote } from "../proof.ts";
import { isQuestion } from "../questions.ts";
import { redChecksOf } from "../rechecks.ts";
import { hasPhases, taskOf } from "../schedule.ts";
import type { CheckOutcome, State, Task } from "../state.ts";
import { acceptTests } from "../test-results.ts";
import type { Handlers } from "./handlers.ts";
import { addTasks, invalidateGates, markStarted, saveWork, shelve, untick } from "./transitions.ts";

export const attemptEvents: Handlers = {
  "attempt-started"(state, { task: id, by, mates, resumes, try: number }) {
    const task = taskOf(state, id);
    if (task.state === "held") unhold(state, task);
    if (state.active !== task) {
      task.base = state.files.tree;
      state.checks.baseline = undefined;
    }
    const earlier = attemptOf(state, { task: id, try: number });
    const landing = earlier?.job || number !== undefined ? earlier : undefined;
    if (state.active !== task && !landing) task.startedAt = state.now;
    state.active = task;
    if (by !== "nobody") task.recheck = task.isRewound = undefined;
    task.attempt = { suspicions: [], ...landing, task, by, mates };
    if (resumes) Object.assign(task.attempt, { incoming: task.work, earlierEvidence: task.savedWork?.evidence });
    if (by !== "nobody" || resumes) task.savedWork = undefined;
    state.conversation = undefined;
    markStarted(state, task);
  },

  "contract-missed"(state, { task, missing }) {
    const { conversation } = conversationHolder(state, task);
    if (conversation) Object.assign(conversation, { reminder: missing, answer: undefined });
    const attempt = currentAttempt(state);
    // Once the checks have run, the miss is the second opinion's.
    if (!attempt || attempt.outcome) return;
    remindersOf(attempt).missedContract = true;
    attempt.reply = undefined;
  },

  "attempt-failed"(state, { task: id, failure, pivot, putBack }) {
    const task = taskOf(state, id);
    charge(task);
    task.failures.push(failure);
    task.failedOn = state.files.tree;
    if (pivot === "go-on") {
      if (putBack.length > 0 && task.base)
        state.files.wanted = { to: task.base, paths: putBack, keepAs: `refused/${id}` };
      return;
    }
    shelve(state, task);
    if (pivot === "split") task.splitDue = true;
    else task.agentShift++;
  },

  "attempt-withdrawn"(state, { task: id, needs }) {
    const task = taskOf(state, id);
    task.attempt = task.recheck = undefined;
    if (needs !== undefined) {
      task.needs = needs;
      taskOf(state, needs).requested = true;
    }
    if (needs !== undefined || task.base === state.files.tree) shelve(state, task);
  },

  "batch-dissolved"(state, { task: id, mates }) {
    shelve(state, taskOf(state, id));
    for (const task of [id, ...mates].flatMap((each) => state.tasks.get(each) ?? [])) task.goesAlone = true;
  },

  "audit-taken"(state, { tasks, done }) {
    Object.assign(state, { conversation: undefined, foundInARow: 0 });
    state.gate.crashes = 0;
    for (const id of tasks) taskOf(state, id).isAudited = true;
    for (const id of done) taskOf(state, id).recheck = "audit";
  },

  "task-held"(state, { task: id, note, excused }) {
    const heldBy = taskOf(state, id).attempt?.outcome?.failed?.name;
    const task = Object.assign(accept(state, id, note, excused), { heldBy });
    task.state = "held";
    state.held.push(task);
  },

  "task-done"(state, { task: id, evidence, proof, note, excused, mates }) {
    const { outcome, by } = taskOf(state, id).attempt ?? {};
    updateKnown(state, outcome?.results ?? []);
    if (by === "agent") state.foundInARow = evidence === "found" ? state.foundInARow + 1 : 0;
    const task = accept(state, id, note, excused);
    for (const held of state.held) held.proof = proof && unmeasured("held");
    for (const held of state.held.splice(0)) finish(state, held, evidenceOfChecks(state, held, outcome?.covered ?? []));
    finish(state, Object.assign(task, { proof }), evidence, outcome);
    task.wasBatched = mates !== undefined;
    for (const { task: other, evidence: its, proof } of mates ?? []) {
      const mate = Object.assign(taskOf(state, other), { work: task.work, acceptedAt: state.seq, wasBatched: true });
      mate.attempts++;
      finish(state, Object.assign(mate, { proof }), its, outcome);
    }
    // A second agent has read these already.
    const read = mates ? 1 + mates.length : Number(evidence === "found");
    state.gate.unreviewed.splice(state.gate.unreviewed.length - read);
    // A repair was judged by its gate's own checks, which need not run again. The lifecycle skips no stage.
    const tier = state.lifecycle ? undefined : outcome?.request.tier;
    if (tier && task.repair?.source === "checks") state.checks.green = { tier, revision: state.files.revision };
  },

  "task-blocked"(state, { task: id, block }) {
    const task = taskOf(state, id);
    if (task.attempt && block.cause !== "crashes") charge(task);
    if (isQuestion(block)) saveWork(state, task);
    else state.deadEnds.push(id);
    shelve(state, task);
    task.redChecks = redChecksOf(task);
    state.conversation = undefined;
    task.splitDue = false;
    // The work that was to be checked again has just left the tree.
    if (task.recheck === "set-aside") task.recheck = undefined;
    task.state = "blocked";
    task.block = task.lastBlock = block;
    task.blockedAt = state.seq;
    state.blocks++;
  },

  "task-split"(state, { task: id, parts }) {
    const task = taskOf(state, id);
    state.conversation = undefined;
    task.splitDue = false;
    task.parts = parts.map((part) => part.id);
    task.recheck = "parts";
    for (const part of addTasks(state, task, parts)) part.partOf = id;
  },
};

/** Restored work that waited for the work on top of it is now checked by itself. */
function unhold(state: State, task: Task): void {
  state.held.pop();
  state.active = Object.assign(task, { state: "pending", recheck: "related" });
}

function charge(task: Task): void {
  if (task.attempt?.by !== "nobody") task.attempts++;
  task.crashes = 0;
  task.attempt = task.recheck = undefined;
}

function accept(state: State, id: string, note: string | undefined, excused: string[]): Task {
  const task = taskOf(state, id);
  const ran = task.attempt?.outcome?.ran;
  charge(task);
  const { tree } = state.files;
  Object.assign(task, { note, excused, work: { from: task.base ?? tree, to: tree }, acceptedAt: state.seq });
  state.active = undefined;
  acceptTests(state, ran);
  invalidateGates(state);
  return task;
}

function finish(state: State, task: Task, evidence: Evidence, outcome?: CheckOutcome): void {
  const { gate, run } = state;
  task.state = "done";
  task.evidence = evidence;
  task.tickNote = tickNote(task, outcome);
  task.lastBlock = undefined;
  // A step that was written without this one, or from an older version of it, is out of date.
  if (!state.plan.isPipeline) state.plan.unwritten.push({ kind: "tick", task: task.id, note: task.tickNote });
  else
    for (const later of state.tasks.values())
      if (later.state === "done" && later.depends.includes(task.id)) untick(state, later);
  gate.ungated.push(task);
  gate.unreviewed.push(task);
  gate.uncommitted.push(task);
  gate.worked = true;
  gate.hasEndedBlocked = false;
  if (!task.repair) gate.rewrites = 0;
  if (run.settings.commit === "task" || !hasPhases(state)) gate.commitDue = true;
}
