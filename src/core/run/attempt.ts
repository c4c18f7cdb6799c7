import type { Topic } from "./events.ts";
import type { Attempt, Conversation, State, Task, Work } from "./state.ts";

/** The attempt in the checkout. Any other is a job's. */
export const currentAttempt = ({ active }: State): Attempt | undefined => active?.attempt;

/** The other tasks of the current attempt, less any that a person has dealt with since. */
export const batchMates = (state: State): Task[] =>
  (currentAttempt(state)?.mates ?? [])
    .flatMap((id) => state.tasks.get(id) ?? [])
    .filter((task) => task.state === "pending");

/** Whether the task has an attempt open: its own, or its batch's. */
export const isInAttempt = (state: State, task: Task): boolean =>
  task.attempt !== undefined || (currentAttempt(state)?.mates?.includes(task.id) ?? false);

/** Whether its job has an answer, and so waits only to land. */
export const isReadyToLand = ({ attempt }: Task): boolean => !!attempt?.job && !!attempt.conversation?.answer;

/** What a task has changed, whether that is in the checkout, in a worktree, accepted or set aside. */
export function workOf(state: State, task: Task): Work | undefined {
  if (task.attempt?.job?.work) return task.attempt.job.work;
  return task === state.active && task.base ? { from: task.base, to: state.files.tree } : task.work;
}

/** What holds the conversation about a task: its open attempt, or else the state. */
export const conversationHolder = (state: State, task: string | undefined): Attempt | State =>
  state.tasks.get(task ?? "")?.attempt ?? state;

/** The conversation that is under way on this topic and task, if one is. */
export function conversationOn(state: State, topic: Topic, task?: string): Conversation | undefined {
  const { conversation } = conversationHolder(state, task);
  return conversation?.topic === topic && conversation.task === task ? conversation : undefined;
}
