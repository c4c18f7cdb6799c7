import type { Event, Worker } from "../events.ts";
import { mayOverlapJobs } from "../parallel.ts";
import { attemptsLeft, nextTask } from "../schedule.ts";
import type { State, Task } from "../state.ts";
import { blockEndlessVerify } from "../verify.ts";
import { batchAfter } from "./batch.ts";
import { answerTo, ask, remindOnce } from "./conversation.ts";
import { blockCrashing } from "./failing.ts";
import { startTries } from "./tries.ts";

/** Restored work waits to be checked with what is restored on top of it. Once that is gone, it is checked alone. */
export function checkRestoredWork({ active, held }: State): Event | undefined {
  const last = held.at(-1);
  return !active && last?.isRewound ? { type: "attempt-started", task: last.id, by: "nobody" } : undefined;
}

export function startTask(state: State): Event | undefined {
  const task = nextTask(state);
  if (!task || (state.openJobs.size > 0 && !mayOverlapJobs(state, task))) return undefined;
  const first = blockExhausted(state, task) ?? splitTask(state, task);
  return first ?? (workerFor(task) === "agent" ? startTries(state, task) : undefined) ?? beginAttempt(state, task);
}

function blockExhausted(state: State, task: Task): Event | undefined {
  if (attemptsLeft(state, task) > 0 || task.recheck === "parts" || task.recheck === "set-aside") return undefined;
  const count = task.failures.length;
  const reason = `${count === 1 ? "Its one attempt" : `All ${count} attempts`} failed.`;
  return { type: "task-blocked", task: task.id, block: { cause: "attempts", reason } };
}

function splitTask(state: State, task: Task): Event | undefined {
  if (!task.splitDue) return undefined;
  const answer = answerTo(state, "split", task);
  if (!answer) return blockCrashing(task) ?? ask(state, "split", task);
  if (answer.end === "divided") return { type: "task-split", task: task.id, parts: answer.parts };
  const reminder = remindOnce(state, answer, task);
  if (typeof reminder !== "string") return reminder;
  const reason = `It is too big for one call, and two tries to split it came to nothing. ${reminder}`;
  return { type: "task-blocked", task: task.id, block: { cause: "contract", reason } };
}

function beginAttempt(state: State, task: Task): Event {
  const by = workerFor(task);
  const { tree } = state.files;
  const mates = batchAfter(state, task);
  const untried = [task, ...mates].find(({ verify, before }) => verify.length > 0 && before?.tree !== tree);
  if (by !== "nobody" && untried && state.active !== task) {
    return { type: "check-started", purpose: "before", tasks: [untried.id], since: tree };
  }
  const endless = by === "nobody" ? undefined : [task, ...mates].map(blockEndlessVerify).find(Boolean);
  if (endless) return endless;
  return {
    type: "attempt-started",
    task: task.id,
    by,
    try: task.tries?.find(({ result }) => !result)?.number,
    resumes:
      (task.savedWork && state.active !== task && (by !== "nobody" || task.recheck === "set-aside")) || undefined,
    mates: mates.length > 0 ? mates.map(({ id }) => id) : undefined,
  };
}

function workerFor(task: Task): Worker {
  // Green checks say nothing of a person's change, unless it is in the task's files or turns a red check green.
  const canTell = task.recheck !== "unrelated" || task.before?.red || task.repair?.source === "checks";
  if (task.recheck && canTell && !task.artifacts) return "nobody";
  return task.command && task.failures.length === 0 && task.hints.length === 0 ? "command" : "agent";
}
