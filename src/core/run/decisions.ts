import type { Decision } from "./events.ts";
import { hasJobAtWork, jobsAtWork } from "./in-flight.ts";
import { waitingDraft } from "./lifecycle.ts";
import { isQuestion } from "./questions.ts";
import { hasPhases, taskOf } from "./schedule.ts";
import type { State, Task, Work } from "./state.ts";

/** Stands in for a task id in `pawl retry`, when a gate is what stopped the run. */
export const GATE = "gate";

/** Why a decision makes no sense in this state, if it does not. */
export function objection(state: State, decision: Decision): string | undefined {
  if (decision.kind === "approve" || decision.kind === "revise") {
    if (!waitingDraft(state)) return "No discovery or plan is waiting for approval.";
    return "comment" in decision && !decision.comment.trim() ? "The comment is empty." : undefined;
  }
  if (decision.kind === "repair") return isRepeat(state, decision) ? "A repair was already added for that." : undefined;
  if (!("task" in decision)) return undefined;
  const { kind, task: id } = decision;
  const task = state.tasks.get(id);
  if (!task) return kind === "retry" && id === GATE ? undefined : `The plan has no task ${id}.`;

  const isAccepted = task.state === "done" || task.state === "held";
  if (kind === "rewind") {
    return (isAccepted && task.work) || state.active === task ? undefined : `The tree holds no work by pawl on ${id}.`;
  }
  if (isAccepted) return `${id} is ${task.state}. To do it again, untick it or run \`pawl rewind ${id}\`.`;
  if (decision.kind === "retry" && isQuestion(task.block)) {
    const isEmpty = decision.hint === undefined ? decision.answers !== undefined : !decision.hint.trim();
    if (isEmpty) return `The answer is empty. ${id} asks: ${task.block?.reason}`;
  }
  if (task.human && kind !== "skip") return `The plan gives ${id} to a person. Tick its box when it is done.`;
  if (kind === "restore" && (!task.work || state.active === task)) return `No work on ${id} has been set aside.`;
  const restored = restoredTask(state);
  if (kind === "restore" && restored && !restored.isRewound) {
    return `The restored work on ${restored.id} has not been checked yet. Run the plan first.`;
  }
  if (kind === "split" && task.artifacts) return `${id} is a step of a pipeline. Divide it in the pipeline's file.`;
  if (kind === "split" && task.parts) return `${id} is already split into ${task.parts.join(", ")}.`;
  return undefined;
}

/** A decision about a task waits for that task's job. One that changes the plan or the files waits for all jobs. */
export function waitsForJobs(state: State, decision: Decision): boolean {
  if (isMove(decision) || decision.kind === "edit") return jobsAtWork(state).length > 0;
  return "task" in decision && hasJobAtWork(state, state.tasks.get(decision.task));
}

/** The task whose work a person has brought back, while nothing has judged it or added to it. */
export const restoredTask = ({ active }: State): Task | undefined =>
  active?.recheck === "related" ? active : undefined;

export const isRepeat = ({ gate }: State, decision: Decision): boolean =>
  decision.kind === "repair" && gate.complaintKeys.has(decision.key);

/** A decision that changes the files. */
export type Move = Extract<Decision, { kind: "set-aside" }> | (Decision & { kind: "restore" | "rewind"; task: string });

export const isMove = (decision: Decision): decision is Move =>
  ["restore", "rewind", "set-aside"].includes(decision.kind);

/** The tasks whose accepted or saved work a move brings back or takes out, in the order that they were done. */
export function movedTasks(state: State, move: Move): Task[] {
  if (move.kind === "set-aside") return unfinishedTasks(state);
  const task = taskOf(state, move.task);
  return move.kind === "restore" ? [task] : rewoundBy(state, task);
}

/** The changes to merge into the tree, in order. */
export function changesFor(state: State, move: Move): Work[] {
  const changes = movedTasks(state, move).flatMap(({ work }) => work ?? []);
  return move.kind === "restore" ? changes : changes.map(({ from, to }) => ({ from: to, to: from })).reverse();
}

export interface Preview {
  /** For the decision's `answers`. */
  id: string;
  /** The tasks whose work would come back or be taken out. */
  tasks: { id: string; title: string; change: "restored" | "removed" }[];
  files: string[];
}

/** Names what a move would do now, so that one which would do more than its preview showed is refused. */
export const previewId = (state: State, move: Move): string =>
  [
    move.kind,
    state.active?.id,
    ...movedTasks(state, move).map(({ id, work }) => `${id}@${work?.to.slice(0, 12)}`),
  ].join("/");

/** The rewound tasks that were done before this one, and are not back yet. */
export const rewoundBefore = (state: State, task: Task): Task[] =>
  [...state.tasks.values()]
    .filter((other) => other.isRewound && other.state === "pending" && other !== state.active)
    .filter(({ acceptedAt }) => task.isRewound && acceptedAt < task.acceptedAt)
    .sort((one, other) => one.acceptedAt - other.acceptedAt);

/** The accepted tasks that are not yet committed or, where nothing is committed, not yet past their phase's gate. */
export function unfinishedTasks(state: State): Task[] {
  const { gate, run } = state;
  const waiting = new Set(run.settings.commit !== "never" ? gate.uncommitted : hasPhases(state) ? gate.ungated : []);
  const first = acceptedTasks(state).find((task) => task.state === "held" || waiting.has(task));
  return first ? rewoundBy(state, first) : [];
}

export const hasUnfinishedWork = (state: State): boolean =>
  (state.active !== undefined && state.active.base !== state.files.tree) || unfinishedTasks(state).length > 0;

/** The task, and all that were accepted with it or after it, since they may stand on its work. Oldest first. */
export function rewoundBy(state: State, task: Task): Task[] {
  const accepted = acceptedTasks(state);
  return accepted.includes(task) ? accepted.filter(({ acceptedAt }) => acceptedAt >= task.acceptedAt) : [];
}

/** The tasks whose work pawl took into the tree, in the order that it did. */
export function acceptedTasks(state: State): Task[] {
  return [...state.tasks.values()]
    .filter((task) => (task.state === "done" || task.state === "held") && task.evidence !== "claimed")
    .sort((one, other) => one.acceptedAt - other.acceptedAt);
}
