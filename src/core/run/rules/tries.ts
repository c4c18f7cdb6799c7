import { proofOf } from "../../proof/proof.ts";
import type { Event, TryResult } from "../events.ts";
import type { Attempt, State, Task } from "../state.ts";
import { chooseTry, countTries, isDueTries } from "../tries.ts";

export function startTries(state: State, task: Task): Event | undefined {
  if (!isDueTries(state, task)) return undefined;
  const tries = Array.from({ length: countTries(state, task) }, (_, index) => task.attempts + 1 + index);
  return { type: "tries-started", task: task.id, tries };
}

/** Once every try is judged, the best goes on as the task's attempt, to its tick or its failure. */
export function pickTry({ id, tries = [] }: Task): Event | undefined {
  const judged = tries.flatMap(({ number, result }) => (result ? { number, result } : []));
  const chosen = judged.length === tries.length ? chooseTry(judged) : undefined;
  return chosen === undefined ? undefined : { type: "try-chosen", task: id, try: chosen };
}

/** A try takes every step of an ordinary attempt but the last, which is only noted. */
export function judgeTry(attempt: Attempt, step: Event | undefined): Event | undefined {
  const { task, reply } = attempt;
  if (!step || !task.tries || attempt.try === undefined) return undefined;
  const result = resultOf(step, (typeof reply === "object" && reply.lines) || 0);
  return result && { type: "try-judged", task: task.id, try: attempt.try, result };
}

function resultOf(step: Event, lines: number): TryResult | undefined {
  switch (step.type) {
    case "task-done": {
      const { evidence, proof, excused } = step;
      return {
        end: "passed",
        lines,
        evidence,
        proof: proof ? proofOf(proof) : null,
        neededOpinion: excused.length > 0,
      };
    }
    case "attempt-failed": {
      const { failure } = step;
      const why = failure.check ? `The check "${failure.check}" is red.` : failure.diagnosis.cause;
      return { end: "failed", lines, why, failure };
    }
    case "task-blocked":
      return { end: step.block.cause === "asked" ? "stopped" : "failed", lines, why: step.block.reason };
    case "task-held":
      return { end: "stopped", lines, why: "It is red on purpose." };
    case "attempt-withdrawn":
      return { end: "stopped", lines, why: `It waits for ${step.needs}.` };
    default:
      return undefined;
  }
}
