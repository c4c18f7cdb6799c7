import type { Check, CheckResult } from "../checks.ts";
import { type CheckWithTests, recordOf, runOf } from "../proof/record.ts";
import { failedIn, type TestRun } from "../proof/results.ts";
import type { Suite } from "../proof/trials.ts";
import type { State } from "./state.ts";

/** A result as the ledger stores it. A task's own command has no earlier run to differ from, so only its failures are kept. */
export function storedResult(
  { checks }: State,
  { name, covers }: Check,
  result: CheckResult,
  tests?: TestRun,
): CheckResult {
  if (!tests) return result;
  const isOneOff = covers?.length === 0 && !checks.list.some((check) => check.name === name);
  return {
    ...result,
    tests: recordOf(isOneOff ? { ...tests, results: failedIn(tests), isPartial: true } : tests, checks.tests.get(name)),
  };
}

export const withTests = ({ checks }: State, results: CheckResult[]): CheckWithTests[] =>
  results
    .filter(({ status }) => status !== "skipped")
    .map(({ name, ms, status, tests }) => ({
      name,
      ms,
      isGreen: status === "passed",
      tests: tests && runOf(tests, checks.tests.get(name)),
    }));

/** These are the results of accepted work, against which later ones are stored and judged. */
export function acceptTests({ checks, active, files }: State, ran: CheckWithTests[] = []): void {
  // A baseline after a person's edit may run on a task's unfinished work too.
  const isAccepted = !active || active.base === files.tree;
  for (const { name, isGreen, tests } of ran) {
    if (isAccepted) checks.wasGreen.set(name, isGreen);
    else checks.wasGreen.delete(name);
    if (tests) checks.tests.set(name, tests);
  }
}

/** A person may remove any test they like, so what is known from before their change is not held against a task. */
export const forgetTests = ({ checks }: State): void => checks.wasGreen.clear();

export function testsBefore({ checks }: State, name: string): Suite["before"] {
  const isGreen = checks.wasGreen.get(name);
  return isGreen === undefined ? undefined : { isGreen, tests: checks.tests.get(name) };
}
