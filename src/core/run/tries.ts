import { isIgnoreFile } from "../file-kinds.ts";
import type { Evidence, TryResult } from "./events.ts";
import { isAtWork } from "./in-flight.ts";
import { attemptsLeft } from "./schedule.ts";
import type { RunSettings } from "./settings.ts";
import type { Attempt, State, Task } from "./state.ts";

/** How many attempts the task's next retry would make at once. Each is charged, so no more than it has left. */
export const countTries = (state: State, task: Task): number =>
  Math.min(state.run.settings.tries ?? 1, attemptsLeft(state, task));

/** Held work is not in the tree that a job starts from, and what is delicate may share a database with its twins. */
export function isDueTries(state: State, task: Task): boolean {
  const isRetry = task.failures.length > 0 || task.lastBlock?.cause === "attempts";
  const isBound = task.attempt || task.tries || task.savedWork || task.recheck || task.artifacts || task.isDelicate;
  return isRetry && !isBound && !changesIgnoreRules(task) && state.held.length === 0 && countTries(state, task) > 1;
}

/** Such work cannot land from a worktree, so each try would be paid for twice. */
const changesIgnoreRules = ({ failures }: Task): boolean => failures.at(-1)?.files?.some(isIgnoreFile) ?? false;

/** What to tell a person who asked for more tries than a task has retries. */
export function triesWarning({ tries = 1, retries }: Pick<RunSettings, "tries" | "retries">): string | undefined {
  if (tries < 2 || tries <= retries) return undefined;
  const effect = retries < 2 ? "has no effect" : `makes only ${retries} attempts at once`;
  return `--tries ${tries} ${effect}, because each try counts as a retry. For all ${tries}, pass --max-retries ${tries}.`;
}

/** The tries that need a call. They are judged only once all have an answer. */
export const waitingTries = ({ tries = [], attempt: judged }: Task): Attempt[] =>
  judged ? [] : tries.map(({ attempt }) => attempt).filter((each) => !each.conversation?.answer && !isAtWork(each));

export const refOfTry = (task: string, number: number): string => `tries/${task}/${number}`;

/** The number of the best try. Of equals it is the last, whose work is in the checkout already. */
export function chooseTry(tries: readonly { number: number; result: TryResult }[]): number | undefined {
  const ranked = tries.map(({ number, result }) => ({ number, ranks: [...ranksOf(result), -number] }));
  const compare = (one: number[], other: number[]) => one.map((rank, at) => rank - (other[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.sort((one, other) => compare(one.ranks, other.ranks))[0]?.number;
}

const BY_WORTH: Evidence[] = ["proven", "checked", "unchecked", "found"];

/** Lower is better, and an earlier rank outweighs all that follow. */
function ranksOf(result: TryResult): number[] {
  if (result.end === "stopped") return [1];
  if (result.end === "failed") {
    // The next attempt goes on from this one, so it should be the one that came nearest.
    const { check, tests } = result.failure ?? {};
    return [2, Number(!result.failure), Number(!check), tests?.length ?? Number.MAX_SAFE_INTEGER];
  }
  const { neededOpinion, evidence, proof, lines } = result;
  const isNoticed = (proof?.tests.length ?? 0) > 0;
  return [
    0,
    Number(neededOpinion),
    BY_WORTH.indexOf(evidence),
    Number(!isNoticed),
    proof?.unnoticed.length ?? 0,
    lines,
  ];
}
