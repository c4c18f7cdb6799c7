import { currentAttempt, isInAttempt, workOf } from "./attempt.ts";
import type { CheckRequest, Evidence } from "./events.ts";
import { taskOf } from "./schedule.ts";
import type { CheckOutcome, State, Task, Work } from "./state.ts";
import { isProvenByVerify } from "./verify.ts";

/** What the tick of a task in the current attempt is worth, now that its checks have passed. */
export function evidenceFor(state: State, task: Task, { covered }: CheckOutcome, isWorkedOn: boolean): Evidence {
  if (isProvenByVerify(state, task)) return "proven";
  if (task.repair?.source === "checks" || task.artifacts) return "checked";
  if (task.attempt?.earlierEvidence && state.files.tree === task.base) return task.attempt.earlierEvidence;
  if (task.recheck === "parts") {
    const isChecked = (id: string) => ["proven", "checked"].includes(state.tasks.get(id)?.evidence ?? "");
    return task.parts?.every(isChecked) ? "checked" : "unchecked";
  }
  return state.files.tree === task.base && !isWorkedOn ? "found" : evidenceOfChecks(state, task, covered);
}

/** What passing checks say of a task that changed files. */
export function evidenceOfChecks(state: State, task: Task, covered: string[]): Evidence {
  if (isProvenByVerify(state, task)) return "proven";
  return covered.includes(task.id) ? "checked" : "unchecked";
}

/** The tasks that a request's checks may cover, each with its work. A gate's checks may cover one that its own did not. */
export function coverable(state: State, { purpose, tier, tasks }: CheckRequest): { task: Task; work: Work }[] {
  if (purpose !== "task" && purpose !== "gate") return [];
  const gated = purpose === "task" ? [] : tier === "final" ? [...state.tasks.values()] : state.gate.ungated;
  const judged = [...tasks.map((id) => taskOf(state, id)), ...gated.filter(({ evidence }) => evidence === "unchecked")];
  return judged.flatMap((task) => {
    const work = workOf(state, (isInAttempt(state, task) && state.active) || task);
    return work ? { task, work } : [];
  });
}

/** One covered file is enough, but not in a batch, where any of the files could be this task's only one. */
export function isCovered(state: State, task: Task, paths: string[], covers: (path: string) => boolean): boolean {
  const isBatched = task.state === "pending" ? currentAttempt(state)?.mates !== undefined : task.wasBatched;
  return paths.some(covers) && (!isBatched || paths.every(covers));
}
