import type { Tree } from "../changes.ts";
import type { JobId, Topic } from "./events.ts";
import type { Attempt, Conversation, State, Task, Try, Work } from "./state.ts";

/** The attempt in the checkout. Any other is a job's. */
export const currentAttempt = ({ active }: State): Attempt | undefined => active?.attempt;

/** The other tasks of the current attempt, less any that a person has dealt with since. */
export const batchMates = (state: State): Task[] =>
  (currentAttempt(state)?.mates ?? [])
    .flatMap((id) => state.tasks.get(id) ?? [])
    .filter((task) => task.state === "pending");

/** Whether the task has an attempt open: its own, or its batch's. */
export const isInAttempt = (state: State, task: Task): boolean =>
  task.attempt !== undefined || task.tries !== undefined || (currentAttempt(state)?.mates?.includes(task.id) ?? false);

/** A task gets each reminder once. So does each of its tries, since none hears what another was told. */
export const remindersOf = (attempt: Attempt): Attempt | Task => (attempt.try === undefined ? attempt.task : attempt);

const hasAnswer = (attempt?: Attempt) => !!attempt?.job && !!attempt.conversation?.answer;

/** Whether its job has an answer, or all its tries have, and so it waits only to land. */
export const isReadyToLand = ({ attempt, tries }: Task): boolean =>
  tries ? tries.every((each) => hasAnswer(each.attempt)) : hasAnswer(attempt);

export const tryOf = ({ tasks }: State, id: JobId): Try | undefined =>
  tasks.get(id.task)?.tries?.find(({ number }) => number === id.try);

export const attemptOf = (state: State, id: JobId): Attempt | undefined =>
  id.try === undefined ? state.tasks.get(id.task)?.attempt : tryOf(state, id)?.attempt;

/** The files without any work that has yet to be accepted. */
export const acceptedTree = ({ active, files }: State): Tree => active?.base ?? files.wanted?.to ?? files.tree;

/** What a task has changed, whether that is in the checkout, in a worktree, accepted or set aside. */
export function workOf(state: State, task: Task): Work | undefined {
  if (task.attempt?.job?.work) return task.attempt.job.work;
  return task === state.active && task.base ? { from: task.base, to: state.files.tree } : task.work;
}

/** What holds the conversation about a task: its open attempt, or else the state. */
export const conversationHolder = (state: State, task = "", tryNumber?: number): Attempt | State =>
  attemptOf(state, { task, try: tryNumber }) ?? state;

/** The conversation that is under way on this topic and task, if one is. */
export function conversationOn(
  state: State,
  topic: Topic,
  task?: string,
  tryNumber?: number,
): Conversation | undefined {
  const { conversation } = conversationHolder(state, task, tryNumber);
  return conversation?.topic === topic && conversation.task === task ? conversation : undefined;
}
