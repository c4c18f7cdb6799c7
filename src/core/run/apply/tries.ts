import { tryOf } from "../attempt.ts";
import { NO_USAGE } from "../initial.ts";
import { taskOf } from "../schedule.ts";
import type { State, Task } from "../state.ts";
import { refOfTry } from "../tries.ts";
import type { Handlers } from "./handlers.ts";
import { shelve } from "./transitions.ts";

export const tryEvents: Handlers = {
  "tries-started"(state, { task: id, tries }) {
    const task = taskOf(state, id);
    const start = state.active === task && task.base ? { from: task.base, to: state.files.tree } : undefined;
    shelve(state, task);
    task.tries = tries.map((number) => ({
      ...{ number, start, usage: NO_USAGE },
      attempt: { task, by: "agent", try: number, suspicions: [] },
    }));
  },

  "try-judged"(state, event) {
    const task = taskOf(state, event.task);
    const judged = tryOf(state, event);
    if (!judged || !task.attempt) return;
    Object.assign(judged, { attempt: task.attempt, result: event.result });
    task.crashes = 0;
    // The last one stays, in case it is chosen.
    if (task.tries?.some(({ result }) => !result)) takeOut(state, task);
  },

  "try-chosen"(state, event) {
    const task = taskOf(state, event.task);
    const { tries = [] } = task;
    const chosen = tryOf(state, event);
    if (chosen?.attempt !== task.attempt) takeOut(state, task);
    Object.assign(task, { attempt: chosen?.attempt, tries: undefined });
    for (const { result } of tries.filter((each) => each !== chosen)) {
      task.attempts++;
      if (result?.end === "failed" && result.failure) task.failures.push(result.failure);
    }
    const compared = tries.flatMap(({ number, result, ref, usage }) =>
      result ? { attempt: number, isChosen: number === event.try, ...result, ref, usage } : [],
    );
    task.comparisons = [...(task.comparisons ?? []), compared];
  },
};

/** The try in the checkout waits to land again, as a job that has ended does. It is then checked anew. */
function takeOut(state: State, task: Task): void {
  const { attempt, tries, base = state.files.tree } = task;
  if (attempt?.try === undefined) return;
  const work = { from: base, to: state.files.tree };
  shelve(state, task);
  task.tries = tries;
  Object.assign(attempt, { job: { slot: 0, seq: state.seq, stage: "ended", work }, outcome: undefined });
  if (state.files.wanted) state.files.wanted.keepAs = refOfTry(task.id, attempt.try);
}
