import { DISCARDED } from "../../changes.ts";
import type { Event, Failure } from "../events.ts";
import { retryStrategyAfter } from "../retry-strategy.ts";
import { attemptsLeft } from "../schedule.ts";
import { MAX_CRASHES } from "../settings.ts";
import type { Attempt, State, Task } from "../state.ts";
import { dissolveBatch } from "./batch.ts";

/** Charges the attempt. Uncommitted work that the agent discarded always comes back, and so does `refused`. */
export function fail(state: State, task: Task, failure: Failure, refused: string[] = []): Event {
  const { check, diagnosis } = failure;
  const dissolved = dissolveBatch(state, `${check ? `The check "${check}" is red: ` : ""}${diagnosis.error}`);
  if (dissolved) return dissolved;
  const { reply, suspicions = [] } = task.attempt ?? {};
  const discarded = suspicions.filter(({ kind }) => kind === DISCARDED).flatMap(({ paths }) => paths);
  return {
    type: "attempt-failed",
    task: task.id,
    failure: {
      ...failure,
      tried: typeof reply === "object" ? reply.summary : undefined,
      files: typeof reply === "object" ? reply.files : undefined,
    },
    pivot: attemptsLeft(state, task) > 1 ? retryStrategyAfter(task, failure) : "go-on",
    putBack: [...new Set([...discarded, ...refused])],
  };
}

/** A failure that pawl itself found, and no program reported. */
export function blameWork(
  state: State,
  { task }: Attempt,
  kind: string,
  error: string,
  next: string,
  refused?: string[],
): Event {
  const cause = error.split("\n", 1).join();
  return fail(
    state,
    task,
    { diagnosis: { class: "agent-correctable", kind, cause, next, error, fingerprint: kind } },
    refused,
  );
}

/** A crash is never charged, so without this a task that brings pawl down would be paid for without end. */
export function blockCrashing(task: Task): Event | undefined {
  if (task.crashes < MAX_CRASHES) return undefined;
  const reason = `pawl had ${MAX_CRASHES} crashes in a row while it worked on this task.`;
  return { type: "task-blocked", task: task.id, block: { cause: "crashes", reason } };
}
