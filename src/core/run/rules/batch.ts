import { currentAttempt } from "../attempt.ts";
import type { Event } from "../events.ts";
import { isRequired, isSettled, waitsFor, workOrder } from "../schedule.ts";
import type { State, Task } from "../state.ts";

/** The small tasks straight after `first` that may share its call. Empty if it goes alone. */
export function batchAfter(state: State, first: Task): Task[] {
  const { batch: most = 1 } = state.run.settings;
  if (most < 2 || state.active || state.held.length > 0 || !mayShare(first)) return [];
  const tasks = workOrder(state);
  const batch = [first];
  for (const task of tasks.slice(tasks.indexOf(first) + 1)) {
    if (isSettled(task)) continue;
    const isFree = waitsFor(state, task).every((other) => batch.includes(other));
    if (batch.length === most || task.phase !== first.phase || !mayShare(task) || !isFree) break;
    batch.push(task);
  }
  return batch.slice(1);
}

/** Only a first try at a plain task does. */
const mayShare = (task: Task): boolean =>
  task.state === "pending" &&
  isRequired(task) &&
  task.attempts + task.hints.length + task.allow.length === 0 &&
  ![task.goesAlone, task.isLarge, task.isDelicate, task.agent, task.command, task.artifacts].some(Boolean) &&
  ![task.repair, task.recheck, task.splitDue, task.partOf, task.attempt, task.savedWork].some(Boolean);

/** Nobody can tell whose fault a batch's failure is, so none is charged. Each task then goes alone, so this cannot repeat. */
export function dissolveBatch(state: State, why: string): Event | undefined {
  const attempt = currentAttempt(state);
  return attempt?.mates && { type: "batch-dissolved", task: attempt.task.id, mates: attempt.mates, why };
}
