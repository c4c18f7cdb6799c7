import { lostTests } from "./lost-tests.ts";
import type { BrokenTest } from "./proof.ts";
import { byId, failedIn, isLoadFailure, type TestResult, type TestRun, testId } from "./results.ts";
import { type Change, isNamed, resultsOf, type Selection, type Suite, selecting, type Trial } from "./trials.ts";

export interface OldTests {
  broken: BrokenTest[];
  lost?: string;
  /** The edited files whose old tests were run, and all passed. */
  holding: string[];
  /** Whether the test passed, under this name, before the change. In doubt, it did. */
  passedBefore(test: TestResult): boolean;
}

/** The first question: do the tests as they were, with their fixtures, hold on the new source? */
export async function askOldTests(change: Change, suite: Suite, now: Trial): Promise<OldTests> {
  const current = resultsOf(now, suite);
  const runnable = new Set(current.map(({ file }) => file));
  const edited = change.tests.filter(({ path, isNew }) => !isNew || !runnable.has(path)).map(({ path }) => path);
  const known = suite.before?.tests;
  const isSameSource =
    change.sources.length === 0 && !change.editsTooling && suite.before?.isGreen && (known || !now.tests);
  // A helper or a fixture may serve any test.
  const only = edited.every((path) => runnable.has(path) && !change.sources.includes(path))
    ? { files: edited }
    : undefined;
  const trial = edited.length === 0 || isSameSource ? undefined : await runOldTests(suite, only);

  const old = trial ? resultsOf(trial, suite) : [];
  const failing = trial ? await failingTwice(suite, trial, only) : [];
  const before = known ?? trial?.tests;
  const nowById = byId(current);
  return {
    broken: failing.map(({ file, name, failure }) => ({
      file,
      name,
      failure,
      fate: fateOf(file, name, nowById, runnable),
    })),
    lost: before && now.tests && lostTests(before, now.tests, true),
    holding: trial && holds(trial, now) ? edited.filter((path) => old.some(({ file }) => file === path)) : [],
    passedBefore: passedBefore(
      change,
      isNamed(now) ? known : undefined,
      old,
      (file) => !!trial && (only?.files.includes(file) ?? true),
    ),
  };
}

/** It passed, but for tests that fail with the change too. */
function holds({ status, tests }: Trial, now: Trial): boolean {
  const excused = byId(failedIn(now.tests));
  const failed = failedIn(tests);
  return status === "failed" && failed.length > 0
    ? failed.every((test) => excused.has(testId(test)))
    : status === "passed";
}

/** A file may need the others in order to load. */
async function runOldTests(suite: Suite, only: Selection | undefined): Promise<Trial> {
  const trial = await suite.run({ oldTests: true }, only);
  return only && trial.status === "failed" && resultsOf(trial, suite).some(isLoadFailure)
    ? suite.run({ oldTests: true })
    : trial;
}

async function failingTwice(suite: Suite, trial: Trial, only?: Selection): Promise<TestResult[]> {
  const failed = resultsOf(trial, suite).filter(({ status }) => status === "failed");
  if (trial.status === "timeout" && failed.length === 0)
    return [{ file: "", name: "", status: "failed", failure: "It ran out of time." }];
  if (failed.length === 0 || failed.some(isLoadFailure)) return failed;
  const again = byId(resultsOf(await suite.run({ oldTests: true }, selecting(failed) ?? only), suite));
  return failed.filter((test) => again.get(testId(test))?.status !== "passed");
}

function fateOf(file: string, name: string, now: Map<string, TestResult>, runnable: Set<string>): BrokenTest["fate"] {
  if (!name) return !file || runnable.has(file) ? "changed" : "removed";
  const same = now.get(testId({ file, name })) ?? [...now.values()].find((test) => test.name === name);
  return !same ? "removed" : same.status === "skipped" ? "skipped" : "changed";
}

function passedBefore(
  { tests }: Change,
  known: TestRun | undefined,
  old: TestResult[],
  wasRun: (file: string) => boolean,
): OldTests["passedBefore"] {
  if (known && !known.isPlain && !known.isPartial) {
    const results = byId(known.results);
    return (test) => results.get(testId(test))?.status === "passed";
  }
  const newFiles = new Set(tests.filter(({ isNew }) => isNew).map(({ path }) => path));
  const unloaded = new Set(old.filter(isLoadFailure).map(({ file }) => file));
  const isListed = (file: string) => wasRun(file) && !unloaded.has(file) && !unloaded.has("");
  const results = byId(old);
  return (test) => !newFiles.has(test.file) && (!isListed(test.file) || results.has(testId(test)));
}
