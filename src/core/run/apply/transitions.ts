import type { NewTask, PlanStatus } from "../../plan.ts";
import type { Intent } from "../events.ts";
import { initialTask } from "../initial.ts";
import { waitsFor } from "../schedule.ts";
import type { State, Task } from "../state.ts";

/** The open intent, which a result is known to follow. */
export function intentOf<Type extends Intent["type"]>(state: State, type: Type): Extract<Intent, { type: Type }> {
  if (state.intent?.type !== type) throw new Error(`Event ${state.seq} is the result of no ${type}`);
  return state.intent as Intent as Extract<Intent, { type: Type }>;
}

/** The tree has an accepted edit, so what the gates knew about it is void. */
export function invalidateGates(state: State): void {
  state.files.revision++;
  state.gate.red = undefined;
  if (state.conversation?.topic === "review") state.conversation = undefined;
}

export function markStarted(state: State, task: Task): void {
  state.files.reviewed ??= state.files.tree;
  setStatus(state, "IN_PROGRESS");
  if (task.phase !== undefined) setStatus(state, "IN_PROGRESS", task.phase);
}

/** Takes a task's unaccepted work out of the tree, or out of the queue to land. A ref keeps it. */
export function shelve(state: State, task: Task): void {
  dropJob(task);
  if (state.active !== task) return;
  if (state.files.wanted?.isLanding) state.files.wanted = undefined;
  state.active = task.attempt = undefined;
  if (task.recheck === "related") task.recheck = undefined;
  if (task.base === undefined || task.base === state.files.tree) return;
  task.work = { from: task.base, to: state.files.tree };
  state.files.wanted = { to: task.base, keepAs: `shelved/${task.id}` };
}

/** Has the work that is about to be shelved come back for the task's next attempt. */
export function saveWork(state: State, task: Task): void {
  if (state.active === task && task.base !== state.files.tree) task.savedWork = {};
}

/** A task cannot go on once something that it depends on is open again. */
export function shelveIfWaiting(state: State): void {
  if (state.active && waitsFor(state, state.active).length > 0) shelve(state, state.active);
}

/** Ends the attempts whose work has not left their worktrees. */
export function dropJob(task: Task): void {
  task.tries = undefined;
  const job = task.attempt?.job;
  if (job?.work && job.work.from !== job.work.to) task.work = job.work;
  if (job) task.attempt = undefined;
}

/** Makes a task pending, with a full allowance of attempts. Only a person's act leads here. */
export function reopen(state: State, task: Task): void {
  if (task.state === "done" || task.state === "held") {
    const others = (tasks: Task[]) => tasks.filter((other) => other !== task);
    state.held = others(state.held);
    for (const step of ["ungated", "unreviewed", "uncommitted"] as const) state.gate[step] = others(state.gate[step]);
  }
  task.state = "pending";
  task.granted = task.attempts;
  task.rechecks = task.tries = undefined;
  task.earlierFailures.push(...task.failures.splice(0));
  task.block = task.evidence = task.proof = task.needs = undefined;
  task.missedContract = task.missedProof = task.conflicted = false;
  task.crashes = task.agentShift = 0;
}

export function untick(state: State, task: Task): void {
  if (task.state === "done" && !state.plan.isPipeline) {
    state.plan.unwritten.push({ kind: "untick", task: task.id, note: task.tickNote });
    markStarted(state, task);
  }
  task.note = task.tickNote = undefined;
  reopen(state, task);
}

export function skip(state: State, task: Task): void {
  shelve(state, task);
  task.state = "skipped";
  task.block ??= task.lastBlock;
  if (!task.repair) return;
  // The gate is still red, so the verdict must go on saying so.
  task.block ??= { cause: "asked", reason: "A person skipped this repair." };
  Object.assign(state.gate, { waivedAt: state.files.revision, blockers: [] });
}

/** Adds tasks to the state at once, and to the file with the next edit. */
export function addTasks(state: State, after: Task, added: NewTask[]): Task[] {
  const tasks = added.map((task) => ({ ...initialTask({ ...task, phase: after.phase }), priority: after.priority }));
  const all = [...state.tasks.values()].flatMap((task) => (task === after ? [task, ...tasks] : task));
  state.tasks = new Map(all.map((task) => [task.id, task]));
  state.plan.unwritten.push({ kind: "add", after: after.id, tasks: added });
  return tasks;
}

/** Asks for a status on a phase, or with no `phase` on the file, if it has one. */
export function setStatus(state: State, status: PlanStatus, phase?: string): void {
  const { plan } = state;
  if (plan.statuses.get(phase ?? "") === status) return;
  plan.statuses.set(phase ?? "", status);
  const owner = phase === undefined ? plan : plan.phases.find(({ id }) => id === phase);
  if (owner?.hasStatus) plan.unwritten.push({ kind: "status", phase, status });
}
