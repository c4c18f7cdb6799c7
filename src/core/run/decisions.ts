import type { Tree } from "../changes.ts";
import type { Decision } from "./events.ts";
import { waitingDraft } from "./lifecycle.ts";
import type { State, Task } from "./state.ts";

/** Stands in for a task id in `pawl retry`, when a gate is what stopped the run. */
export const GATE = "gate";

/** Why a decision makes no sense in this state, if it does not. */
export function objection(state: State, decision: Decision): string | undefined {
  if (decision.kind === "approve" || decision.kind === "revise") {
    if (!waitingDraft(state)) return "No discovery or plan is waiting for approval.";
    return "comment" in decision && !decision.comment.trim() ? "The comment is empty." : undefined;
  }
  if (decision.kind === "repair") return isRepeat(state, decision) ? "That complaint has had its repair." : undefined;
  if (!("task" in decision)) return undefined;
  const { kind, task: id } = decision;
  const task = state.tasks.get(id);
  if (!task) return kind === "retry" && id === GATE ? undefined : `The plan has no task ${id}.`;

  const isAccepted = task.state === "done" || task.state === "held";
  if (kind === "rewind") {
    return (isAccepted && task.work) || state.active === task ? undefined : `The tree holds no work by pawl on ${id}.`;
  }
  if (isAccepted) return `${id} is ${task.state}. To do it again, untick it or run \`pawl rewind ${id}\`.`;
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

/** The task whose work a person has brought back, while nothing has judged it or added to it. */
export const restoredTask = ({ active }: State): Task | undefined =>
  active?.recheck === "related" ? active : undefined;

export const isRepeat = ({ gate }: State, decision: Decision): boolean =>
  decision.kind === "repair" && gate.complaintKeys.has(decision.key);

/** The changes to merge into the tree, in order, for a `restore` or a `rewind`. */
export function movesFor(state: State, kind: "restore" | "rewind", task: Task): { from: Tree; to: Tree }[] {
  if (kind === "restore") return task.work ? [task.work] : [];
  return rewoundBy(state, task)
    .reverse()
    .flatMap(({ work }) => (work ? { from: work.to, to: work.from } : []));
}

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
