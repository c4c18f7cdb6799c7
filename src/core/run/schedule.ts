import { isReadyToLand } from "./attempt.ts";
import type { State, Task } from "./state.ts";

/**
 * The task to work on now: the one in hand, else the earliest that was set aside, else a repair, else the oldest job that
 * can land, else the first that is ready.
 */
export function nextTask(state: State): Task | undefined {
  if (state.active && isReady(state, state.active)) return state.active;
  let first: Task | undefined;
  let setAside: Task | undefined;
  let repair: Task | undefined;
  let landing: Task | undefined;
  let blockers = 0;
  for (const task of workOrder(state)) {
    if (task.state === "pending") {
      if (task.recheck === "set-aside" && task.acceptedAt < (setAside?.acceptedAt ?? Infinity)) setAside = task;
      if (task.repair) repair ??= task;
    }
    if (isBlocker(task)) blockers++;
    if (!first && isReady(state, task)) first = task;
    if (isReadyToLand(task) && startOf(task) < startOf(landing) && isReady(state, task)) landing = task;
  }
  return setAside ?? repair ?? (blockers < state.run.settings.blockers ? (landing ?? first) : undefined);
}

/** Tries have no one job, and are judged before any other work lands. */
const startOf = (task?: Task): number => (task ? (task.attempt?.job?.seq ?? 0) : Infinity);

/** By priority where the plan gives one, and otherwise as in the file. */
export function workOrder(state: State): Task[] {
  const tasks = [...state.tasks.values()];
  const rank = ({ priority = Number.MAX_SAFE_INTEGER }: Task) => priority;
  return tasks.some(({ priority }) => priority !== undefined)
    ? tasks.sort((one, other) => rank(one) - rank(other))
    : tasks;
}

export function isReady(state: State, task: Task): boolean {
  return (
    task.state === "pending" &&
    isRequired(task) &&
    (task.repair !== undefined || !state.run.leftBehind.has(task.id)) &&
    waitsFor(state, task).length === 0
  );
}

export const isRequired = (task: Task): boolean => !task.optional || task.requested;

/** Nothing more is owed for it. A task that was skipped after a block is not settled. */
export const isSettled = (task: Task): boolean =>
  task.state === "done" ||
  (!task.block && (task.state === "skipped" || (task.state === "pending" && !isRequired(task))));

/** Blocked by what happened in a run, and so counted toward the limit. */
export const isBlocker = (task: Task): boolean =>
  task.state === "blocked" && task.block?.cause !== "person" && task.block?.cause !== "plan";

/** The unfinished tasks that this one cannot start without. */
export function waitsFor(state: State, task: Task): Task[] {
  return [...task.depends, ...(task.parts ?? []), ...(task.needs ? [task.needs] : [])]
    .flatMap((id) => state.tasks.get(id) ?? [])
    .filter((other) => other.state === "blocked" || (other.state === "pending" && isRequired(other)));
}

/** Whether `task` waits for `other`, however indirectly. */
export function leadsTo(state: State, task: Task, other: Task): boolean {
  const reached = new Set([task]);
  for (const each of reached) for (const next of waitsFor(state, each)) reached.add(next);
  return reached.has(other);
}

export function taskOf(state: State, id: string): Task {
  const task = state.tasks.get(id);
  if (!task) throw new Error(`The ledger names a task that it never introduced: ${id}`);
  return task;
}

export const attemptsLeft = (state: State, task: Task): number =>
  state.run.settings.retries + 1 - (task.attempts - task.granted);

/** The final gate has passed, and nothing was edited since. */
export const isFinalGateGreen = ({ gate, files }: State): boolean => gate.finalAt === files.revision;

export const hasPhases = (state: State): boolean => state.plan.phases.length > 0;
