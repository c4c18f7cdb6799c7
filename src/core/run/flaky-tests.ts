import type { Check, ObservedRun } from "../checks.ts";
import { failedIn, isLoadFailure, type TestResult, testId } from "../proof/results.ts";
import type { CheckRequest } from "./events.ts";
import { isExcused, newErrors, newlyFailed } from "./known-failures.ts";
import type { State } from "./state.ts";

/** The runs of one check on the same files, and the failed tests among them that the task added or changed. */
export interface Runs {
  check: Check;
  whole: [ObservedRun, ...ObservedRun[]];
  /** Runs of only the tests that failed. */
  picked: ObservedRun[];
  own: ReadonlySet<string>;
}

const RERUNS = 2;
/** Past this, it is worth first asking whether the failed tests also fail alone. */
const SLOW_MS = 60_000;
const REPEATED: CheckRequest["purpose"][] = ["baseline", "task", "gate", "blame"];
/** The kinds of failure that a test may have by chance. */
const BY_CHANCE = ["assertion", "test-failure", "test-timeout", "check-failure"];

export const latest = ({ whole }: Runs): ObservedRun => whole.at(-1) ?? whole[0];

/**
 * What to run again before a failure stands. Only the whole check can clear a test: one that passes alone may be
 * failing because of what the task's own test left behind.
 */
export function nextRerun(state: State, request: CheckRequest, runs: Runs): "whole" | TestResult[] | undefined {
  const { check, whole, picked, own } = runs;
  const run = latest(runs);
  const { result } = run;
  if (result.status !== "failed" || !REPEATED.includes(request.purpose) || check.changesOnly) return undefined;
  if (whole.length > RERUNS || result.diagnosis.kind === "timeout") return undefined;
  if (failedIn(run.tests).length === 0) {
    const isSuite = check.suite || check.partOfSuite || run.tests || /\b(tests?|specs?)\b/.test(check.name);
    const isOld = isExcused(state, request, result) || (run.errors?.length && newErrors(state, run).length === 0);
    return isSuite && !isOld && BY_CHANCE.includes(result.diagnosis.kind) ? "whole" : undefined;
  }

  const suspects = newlyFailed(state, run, own);
  if (suspects.length === 0 || suspects.some((test) => own.has(testId(test)))) return undefined;
  // A compiler gives the same answer every time.
  if (suspects.every(isLoadFailure) && !BY_CHANCE.includes(result.diagnosis.kind)) return undefined;
  if (whole.length > 1 || result.ms < SLOW_MS) return "whole";
  const failures = picked.map(({ tests }) => new Set(failedIn(tests).map(testId)));
  const steady = suspects.filter((test) => failures.every((failed) => failed.has(testId(test))));
  return steady.length === 0 ? "whole" : picked.length < RERUNS ? steady : undefined;
}

/** The tests that both failed and passed, or the check's name where it names none. */
export function flakyIn({ check, whole, own }: Runs): string[] {
  const failed = new Set(whole.flatMap(({ tests }) => failedIn(tests).map(testId)));
  const passedIn = ({ result, tests }: ObservedRun) =>
    result.status === "passed"
      ? [...failed]
      : (tests?.results ?? []).filter(({ status }) => status === "passed").map(testId);
  const flaky = [...new Set(whole.flatMap(passedIn))].filter((id) => failed.has(id) && !own.has(id));
  const hasRecovered = whole.length > 1 && whole.at(-1)?.result.status === "passed";
  return flaky.length === 0 && hasRecovered ? [check.name] : flaky.map((id) => id || check.name);
}
