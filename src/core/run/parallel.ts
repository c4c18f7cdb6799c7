import { isReadyToLand } from "./attempt.ts";
import { isReady, isSettled, workOrder } from "./schedule.ts";
import type { State, Task } from "./state.ts";

/** `first`, and the tasks after it that may run beside it, at most `most` in all. */
export function parallelTasks(state: State, first: Task, most: number): Task[] {
  if (!mayRunAsJob(first)) return [];
  const tasks = workOrder(state);
  const neededByOthers = new Set(tasks.flatMap(({ depends }) => depends));
  const isInGraph = (task: Task) => task.dependsStated || neededByOthers.has(task.id);
  const isUnordered = (task: Task) =>
    (task.parallel !== undefined && task.parallel === first.parallel) ||
    task.dependsStated ||
    (isInGraph(first) && isInGraph(task));

  const group = [first];
  for (const task of tasks.slice(tasks.indexOf(first) + 1)) {
    if (group.length >= most) break;
    if (isSettled(task) || task.state !== "pending") continue;
    // Where the plan says nothing, the order of the file holds.
    if (task.phase !== first.phase || !isUnordered(task)) break;
    if (isReady(state, task) && mayRunAsJob(task) && !group.some((other) => shareFile(task, other))) {
      group.push(task);
    }
  }
  return group;
}

/** Only a first attempt by an agent does. What follows a failure or a conflict needs the tree as it really is. */
const mayRunAsJob = (task: Task): boolean =>
  !(
    task.isDelicate ||
    task.conflicted ||
    task.savedWork ||
    task.repair ||
    task.command ||
    task.recheck ||
    task.splitDue ||
    task.partOf
  ) &&
  task.failures.length === 0 &&
  !isReadyToLand(task);

/** A glob or a folder stands for all that is under it. */
function shareFile(one: Task, other: Task): boolean {
  const stems = ({ files }: Task) => files.map((path) => path.replace(/^\.\//, "").replace(/[*?{].*/, ""));
  return stems(one).some((path) => stems(other).some((second) => path.startsWith(second) || second.startsWith(path)));
}
