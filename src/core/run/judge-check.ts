import type { CheckResult, Failures, ObservedRun } from "../checks.ts";
import { failedIn, type TestRun, testId } from "../proof/results.ts";
import type { CheckRequest } from "./events.ts";
import { flakyIn, latest, type Runs } from "./flaky-tests.ts";
import { changesToKnown, excusesKnown, newErrors, newlyFailed } from "./known-failures.ts";
import type { State } from "./state.ts";

export interface Judgement {
  result: CheckResult;
  tests?: TestRun;
  /** The failures that count, where the first error in the output may be one that does not. */
  counted?: { areTests: boolean; lines: string[] };
}

/** What the runs of a check come to. One whose only failures are old or flaky has passed. */
export function judgeCheck(state: State, request: CheckRequest, runs: Runs): Judgement {
  const flaky = flakyIn(runs);
  const run = withoutFlakes(latest(runs), flaky);
  const { result, tests, errors = [] } = run;
  const pass = (covers: boolean, excused: number): Judgement => {
    const { fixed, revealed } = changesToKnown(state, run);
    const { name, ms, log, picture } = result;
    const lists = nonEmpty({ flaky, revealed, fixed: fixed.filter((id) => !flaky.includes(id)) });
    return {
      result: { name, ms, log, picture, status: "passed", covers, ...(excused > 0 && { excused }), ...lists },
      tests,
    };
  };
  if (result.status === "passed") return pass(result.covers, 0);
  if (result.status === "skipped" || result.diagnosis.kind === "timeout") return run;

  // An old failure of the code, on the earlier tree, is no sign that the machine has broken.
  const mayExcuse =
    excusesKnown(state, request) || (request.purpose === "blame" && result.diagnosis.class === "agent-correctable");
  const areTests = failedIn(latest(runs).tests).length > 0;
  const all = areTests ? failedIn(tests).length : errors.length;
  const counted = areTests
    ? (mayExcuse ? newlyFailed(state, run, runs.own) : failedIn(tests)).map((test) => ({
        id: testId(test),
        text: [testId(test), test.failure].filter(Boolean).join("\n"),
      }))
    : mayExcuse
      ? newErrors(state, run)
      : errors;
  if (counted.length === 0 && (areTests || all > 0)) {
    // A compiler that stops at an old error has not looked at the new code.
    return pass(areTests && run.covers === true && failedIn(tests).length < (tests?.count ?? 0), all);
  }

  // Where the work is not in the files, all that fails may come to be excused.
  const isWithoutWork = request.purpose === "baseline" || request.purpose === "blame";
  const failures: Failures = areTests
    ? { tests: isWithoutWork ? failedIn(tests).map(testId) : counted.map(({ id }) => id) }
    : nonEmpty({ errors: isWithoutWork ? errors.map(({ id }) => id) : [] });
  const reruns = runs.whole.length - 1 + runs.picked.length;
  const isMixed = counted.length < all || flaky.length > 0;
  const shown = areTests ? counted.slice(0, 1) : counted;
  return {
    result: { ...result, ...(all > 0 && { failures }), ...(reruns > 0 && { reruns }), ...nonEmpty({ flaky }) },
    tests,
    ...(isMixed && shown.length > 0 && { counted: { areTests, lines: shown.flatMap(({ text }) => text.split("\n")) } }),
  };
}

function withoutFlakes(run: ObservedRun, flaky: string[]): ObservedRun {
  if (!run.tests || flaky.length === 0) return run;
  const results = run.tests.results.map((test) =>
    flaky.includes(testId(test)) ? { file: test.file, name: test.name, status: "passed" as const } : test,
  );
  return { ...run, tests: { ...run.tests, results } };
}

/** The ledger has no empty lists. */
const nonEmpty = <Lists extends Record<string, string[]>>(lists: Lists) =>
  Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)) as Partial<Lists>;
