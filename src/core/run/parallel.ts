import { isReadyToLand } from "./attempt.ts";
import { isAtWork } from "./in-flight.ts";
import { isReady, isSettled, workOrder } from "./schedule.ts";
import type { State, Task } from "./state.ts";

/** The tasks that may start as jobs now, at most `most`. `first` is the earliest that is ready, and may be under way. */
export function parallelTasks(state: State, first: Task, most: number): Task[] {
  const tasks = workOrder(state);
  const neededByOthers = new Set(tasks.flatMap(({ depends }) => depends));
  const isInGraph = (task: Task) => task.dependsStated || neededByOthers.has(task.id);
  const isUnordered = (task: Task) =>
    task === first ||
    (task.parallel !== undefined && task.parallel === first.parallel) ||
    task.dependsStated ||
    (isInGraph(first) && isInGraph(task));

  const underWay = tasks.filter((task) => isUnderWay(state, task));
  const mayJoin = (task: Task) =>
    task.phase === first.phase && mayHaveCompany(task) && (first.dependsStated || isUnordered(task));
  if (!underWay.every(mayJoin) || !(underWay.includes(first) || mayRunAsJob(first))) return [];

  const group: Task[] = [];
  for (const task of tasks.slice(tasks.indexOf(first))) {
    if (group.length >= most) break;
    if (isSettled(task) || task.state !== "pending") continue;
    // Where the plan says nothing, the order of the file holds.
    if (task.phase !== first.phase || !isUnordered(task)) break;
    const isFree = ![...underWay, ...group].some((other) => other === task || shareFile(task, other));
    if (isFree && isReady(state, task) && mayRunAsJob(task)) group.push(task);
  }
  return group;
}

/** It is in the checkout, at work in a worktree, or waits to land. */
export function isUnderWay(state: State, task: Task): boolean {
  if (task === state.active || (task.attempt && isAtWork(task.attempt))) return true;
  return (task.tries !== undefined || isReadyToLand(task)) && isReady(state, task);
}

/** Whether it may go into the checkout while jobs are at work: it has been among them, or mends what they landed. */
export const mayOverlapJobs = (state: State, task: Task): boolean =>
  task === state.active ||
  isReadyToLand(task) ||
  (!task.tries && !task.isDelicate && (task.repair !== undefined || task.failures.length > 0));

const mayHaveCompany = (task: Task): boolean =>
  !(
    task.isDelicate ||
    task.savedWork ||
    task.repair ||
    task.command ||
    task.recheck ||
    task.splitDue ||
    task.partOf ||
    task.attempt?.mates
  );

/** Only a first attempt by an agent does. What follows a failure or a conflict needs the tree as it really is. */
const mayRunAsJob = (task: Task): boolean => mayHaveCompany(task) && !task.conflicted && task.failures.length === 0;

/** A glob or a folder stands for all that is under it. */
function shareFile(one: Task, other: Task): boolean {
  const stems = ({ files }: Task) => files.map((path) => path.replace(/^\.\//, "").replace(/[*?{].*/, ""));
  return stems(one).some((path) => stems(other).some((second) => path.startsWith(second) || second.startsWith(path)));
}
