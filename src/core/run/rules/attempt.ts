import { diagnoseAgent } from "../../agent-failures.ts";
import { listOf } from "../../caveats.ts";
import type { Tier } from "../../checks.ts";
import type { Signal } from "../../replies.ts";
import { batchMates, currentAttempt, remindersOf } from "../attempt.ts";
import type { Event, Failure } from "../events.ts";
import { evidenceFor } from "../evidence.ts";
import { proofFor } from "../proof.ts";
import { repeats } from "../retry-strategy.ts";
import { attemptsLeft, leadsTo } from "../schedule.ts";
import { taskTier } from "../select-checks.ts";
import type { Attempt, CheckOutcome, State, Task } from "../state.ts";
import { dissolveBatch } from "./batch.ts";
import { answerTo, ask } from "./conversation.ts";
import { placeBlame } from "./environment.ts";
import { blameWork, blockCrashing, fail } from "./failing.ts";
import { doubtsAbout, secondOpinion } from "./opinion.ts";
import { proveWork } from "./proof.ts";
import { judgeTry, pickTry } from "./tries.ts";

/** An attempt is work, then the agent's word, then the checks and proof, then a second opinion if need be. */
export function continueAttempt(state: State): Event | undefined {
  const attempt = currentAttempt(state);
  if (!attempt) return undefined;
  const ruling = blockCrashing(attempt.task) ?? pickTry(attempt.task);
  if (ruling) return ruling;
  const step = nextStep(state, attempt);
  return judgeTry(attempt, step) ?? step;
}

function nextStep(state: State, attempt: Attempt): Event | undefined {
  const { outcome } = attempt;
  if (!outcome) return getWorkDone(state, attempt) ?? followSignal(state, attempt) ?? runChecks(state, attempt);
  if (outcome.failed && !mayHold(state, attempt)) return judgeFailure(state, attempt, outcome);
  return proveWork(state, attempt, outcome) ?? secondOpinion(state, attempt) ?? accept(state, attempt, outcome);
}

function getWorkDone(state: State, { task, by, reply, job, incoming, conversation }: Attempt): Event | undefined {
  if (job || incoming) return { type: "merge-started", task: task.id };
  if (reply || by === "nobody") return undefined;
  if (by === "command") return { type: "check-started", purpose: "command", tasks: [task.id], since: state.files.tree };
  const answer = answerTo(state, "work", task);
  if (answer?.end !== "failed") return ask(state, "work", task);
  const failure = { diagnosis: diagnoseAgent(answer.failure, answer.fingerprint), log: conversation?.log };
  return fail(state, task, failure, answer.discarded);
}

/** An agent's words can withhold completion, and never grant it. */
function followSignal(state: State, attempt: Attempt): Event | undefined {
  const { task } = attempt;
  if (attempt.by !== "agent") return undefined;
  const signal = signalOf(attempt);
  const obstacle =
    signal && signal.kind !== "DONE" ? `The agent said: ${signal.kind} ${signal.text}` : missingFrom(state, attempt);
  if (attempt.mates && obstacle) return dissolveBatch(state, obstacle);
  if (signal?.kind === "BLOCKED") {
    return {
      type: "task-blocked",
      task: task.id,
      block: { cause: "asked", reason: signal.text || "No reason was given.", said: wordsBeforeSignal(attempt) },
    };
  }
  if (signal?.kind === "NEEDS") return waitForOther(state, attempt, signal);

  const missing = missingFrom(state, attempt);
  if (!missing) return undefined;
  if (!remindersOf(attempt).missedContract) return { type: "contract-missed", task: task.id, missing };
  const reason = stillWriting(attempt)
    ? `The agent missed its contract twice. ${missing}`
    : task.artifacts
      ? `The agent twice ended its turn without its files. ${missing}`
      : "The agent twice ended its turn without changing a file, or saying why none needs to change.";
  return { type: "task-blocked", task: task.id, block: { cause: "contract", reason } };
}

/** A step owes its files, and any other task a change or the reason why there is none. */
function missingFrom(state: State, attempt: Attempt): string | undefined {
  const { task, reply } = attempt;
  const writing = stillWriting(attempt);
  if (writing) {
    return `A background command was still writing ${listOf(writing, 3)} when the turn ended, and was stopped. Run it in the foreground, and wait until it has finished.`;
  }
  if (task.artifacts) return typeof reply === "object" ? reply.unmet?.join(" ") : undefined;
  const isIdle = state.files.tree === task.base && signalOf(attempt)?.kind !== "UNCHANGED";
  return isIdle ? "No file has changed since the task began." : undefined;
}

const stillWriting = ({ reply }: Attempt) => (typeof reply === "object" ? reply.stillWriting : undefined);

function waitForOther(state: State, attempt: Attempt, { text }: Signal): Event {
  const { task } = attempt;
  const [word = ""] = text.split(/\s/);
  const other = state.tasks.get(word) ?? state.tasks.get(word.replace(/^[[`*]+|[\]`*.,:;]+$/g, ""));
  const isUnfinished = other?.state === "pending" || other?.state === "blocked";
  if (other && isUnfinished && !task.needs && !task.repair && !leadsTo(state, other, task)) {
    return { type: "attempt-withdrawn", task: task.id, needs: other.id };
  }
  const why = task.needs ? "a task may wait only once" : "it is not an unfinished task that could go first";
  const error = `The agent asked to wait for "${word}", but ${why}.`;
  return blameWork(state, attempt, "needless-wait", error, "Do the task with what is there, or reorder the plan.");
}

function runChecks(state: State, attempt: Attempt): Event {
  const { task } = attempt;
  const { since } = state.files;
  const tasks = [...state.held, ...batchMates(state), task];
  // Tests may be a phase check, and "red on purpose" is about the tests.
  const tier: Tier = task.repair?.tier ?? (mayHold(state, attempt) ? "phase" : taskTier(state));
  const judged = task.repair?.source === "checks" && task.repair.gate !== "held" ? task.repair.tier : undefined;
  const from = judged === "final" ? since.start : judged ? since.gate : (state.held[0] ?? task).base;
  return { type: "check-started", purpose: "task", tier, tasks: tasks.map(({ id }) => id), since: from ?? since.gate };
}

function judgeFailure(state: State, attempt: Attempt, outcome: CheckOutcome): Event | undefined {
  const { task } = attempt;
  if (!outcome.failed) return undefined;
  if (attempt.by === "nobody") {
    // Work that was set aside has passed before, so the machine may be at fault.
    const blame = task.recheck === "set-aside" ? placeBlame(state, outcome, true) : undefined;
    return blame ?? { type: "attempt-withdrawn", task: task.id };
  }
  const { diagnosis, name: check, log, failures } = outcome.failed;
  const failure: Failure = { diagnosis, check, log, tests: failures?.tests };
  const inDoubt = repeats(task.failures, failure) || attemptsLeft(state, task) <= 1;
  return placeBlame(state, outcome, inDoubt) ?? fail(state, task, failure);
}

function accept(state: State, attempt: Attempt, outcome: CheckOutcome): Event {
  const signal = signalOf(attempt);
  const excused =
    attempt.task.recheck === "audit" ? ["An audit of the plan found it done already."] : doubtsAbout(state, attempt);
  const accepted = { task: attempt.task.id, note: signal?.text || undefined, excused };
  if (outcome.failed) return { type: "task-held", ...accepted };
  const worthOf = (task: Task, isWorkedOn: boolean) => {
    const proof = proofFor(state, task, outcome);
    return {
      evidence: proof?.tests.length ? ("proven" as const) : evidenceFor(state, task, outcome, isWorkedOn),
      proof,
    };
  };
  const mates = attempt.mates && batchMates(state).map((mate) => ({ task: mate.id, ...worthOf(mate, true) }));
  return { type: "task-done", ...accepted, ...worthOf(attempt.task, attempt.by === "command"), mates };
}

const wordsBeforeSignal = ({ reply }: Attempt) =>
  (typeof reply === "object" && reply.summary.replace(/[^\n]*$/, "").trim()) || undefined;

const signalOf = ({ reply }: Attempt) => (typeof reply === "object" ? reply.signal : undefined);

/** Red on purpose, or after a task that was. A repair has no such excuse. */
function mayHold(state: State, attempt: Attempt): boolean {
  // Work that was set aside comes back task by task, and may have been green only as a whole.
  if (attempt.task.recheck === "set-aside") {
    const isLast = ![...state.tasks.values()].some((task) => task.recheck === "set-aside" && task !== attempt.task);
    return !isLast || attempt.earlierEvidence === undefined;
  }
  if (attempt.task.repair || attempt.task.artifacts || attempt.by === "nobody" || attempt.reply === undefined)
    return false;
  return signalOf(attempt)?.kind === "RED" || state.held.some(({ isRewound }) => !isRewound);
}
