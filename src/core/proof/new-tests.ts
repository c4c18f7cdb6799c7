import type { OldTests } from "./old-tests.ts";
import type { Unproven } from "./proof.ts";
import { byId, failedIn, isLoadFailure, type TestResult, testId } from "./results.ts";
import { type Change, resultsOf, type Selection, type Suite, selecting, type Variant } from "./trials.ts";

/** How a test fails when a name that it needs is not there. */
const MISSING_NAME =
  /is not (?:a function|a constructor|defined)|has no attribute|\bhasattr\(|\bcallable\(|ImportError|ModuleNotFoundError|Cannot find module|does not provide an export|UndefinedFunctionError|function_exported\?|toBeDefined|to be defined|'undefined'.*'function'|"function".*"undefined"/is;
/** Where nothing can be emptied, a test that called the missing function counts, and one that only looked for it does not. */
const LOOKS_FOR_NAME = /respond[_ ]to|\bdefined\?|(?:method|function|class)_exists|to be defined/i;
/** So many are run again, to tell a flaky one. */
const CONFIRMED = 20;

/** One suite's part in the second question. */
export interface Question {
  change: Change;
  suite: Suite;
  old: OldTests;
  /** The tests that pass with the change. */
  passing: TestResult[];
  /** Others fail with it, and did not before. */
  isRed: boolean;
}

export interface Noticed {
  tests: TestResult[];
  unproven?: Unproven;
  /** The tests did not load with the whole change taken out, so a part of it is all that can be. */
  isUnloaded?: boolean;
}

/** The second question: does a test pass with the change, and fail without it? `paths` takes out only those files. */
export async function askNewTests(question: Question, paths?: string[]): Promise<Noticed> {
  const { change, suite, passing } = question;
  const wasFailing = byId(failedIn(suite.before?.tests));
  const mendsNone =
    (suite.before?.isGreen || wasFailing.size > 0) &&
    !passing.some((test) => wasFailing.has(testId(test)) || wasFailing.has(test.file));
  if (change.tests.length === 0 && mendsNone) return { tests: [], unproven: "no-new-test" };
  const files = touchedFiles(change, passing);
  if (files.length === 0) return search(question, undefined, paths);
  const found = await search(question, { files }, paths);
  // A test in another file can notice only through a changed helper or fixture, or if it was failing.
  const isSettled = files.length === change.tests.length && mendsNone;
  const isAll = passing.every(({ file }) => files.includes(file));
  return found.tests.length > 0 || found.unproven === "timeout" || isSettled || isAll
    ? found
    : search(question, undefined, paths);
}

export function touchedFiles({ tests }: Change, passing: TestResult[]): string[] {
  const runnable = new Set(passing.map(({ file }) => file));
  return tests.map(({ path }) => path).filter((path) => runnable.has(path));
}

async function search(question: Question, only: Selection | undefined, paths?: string[]): Promise<Noticed> {
  const { change, suite, old } = question;
  const [oldSource, emptied] = (["old", "emptied"] as const).map((source): Variant => ({ source, paths })) as [
    Variant,
    Variant,
  ];
  const namesFailure = change.isParsed ? MISSING_NAME : LOOKS_FOR_NAME;
  const isBehaviour = ({ failure = "" }: TestResult) => !namesFailure.test(failure);

  if (!change.needsNewNames || !change.isParsed) {
    const { failed, unproven } = await failuresOn(question, oldSource, only);
    const clear = failed.filter(isBehaviour);
    if (clear.length > 0) return confirm(question, oldSource, clear);
    const doubt = failed.length > 0 ? "name-only" : unproven;
    if (doubt !== "name-only" || !change.isParsed) return { tests: [], unproven: doubt };
  }

  const { failed, unproven } = await failuresOn(question, emptied, only);
  if (failed.length === 0)
    return {
      tests: [],
      unproven: unproven === "timeout" ? unproven : "name-only",
      isUnloaded: unproven === "name-only",
    };
  const fresh = failed.filter((test) => !old.passedBefore(test));
  if (fresh.length > 0) return confirm(question, emptied, fresh);
  // Nobody wrote the emptied code, so an old test may fail on it for reasons that are not the change's.
  const narrow = selecting(failed) ?? only;
  const onOldSource = byId(resultsOf(await suite.run(oldSource, narrow), suite));
  const suspects = failed.filter((test) => onOldSource.get(testId(test))?.status !== "passed");
  const isClear = (test: TestResult) => {
    const result = onOldSource.get(testId(test));
    return result?.status === "failed" && isBehaviour(result);
  };
  if (suspects.length === 0 || suspects.some(isClear)) return confirm(question, emptied, suspects.filter(isClear));
  const asWritten = byId(resultsOf(await suite.run({ ...emptied, oldTests: true }, narrow), suite));
  return confirm(
    question,
    emptied,
    suspects.filter((test) => asWritten.get(testId(test))?.status === "passed"),
  );
}

/** The tests that pass with the change and fail on this variant, each with its failure. */
export async function failuresOn({ suite, passing }: Question, variant: Variant, only?: Selection) {
  const trial = await suite.run(variant, only);
  const results = resultsOf(trial, suite);
  const passes = byId(passing);
  const failed = results.filter((test) => test.status === "failed" && passes.has(testId(test)));
  const isUnloaded = results.some(isLoadFailure) && failed.length === 0;
  const unproven: Unproven = trial.status === "timeout" ? "timeout" : isUnloaded ? "name-only" : "unnoticed";
  return { failed, unproven, results };
}

/** A flaky test proves nothing: each must fail a second time without the change, and then pass again with it. */
export async function confirm({ suite }: Question, variant: Variant, candidates: TestResult[]): Promise<Noticed> {
  if (candidates.length === 0) return { tests: [], unproven: "unnoticed" };
  const sample = candidates.slice(0, CONFIRMED);
  const selection = selecting(sample);
  // A test may need one before it, or have a name by which it cannot be picked.
  for (const only of selection?.names ? [selection, { files: selection.files }] : [selection]) {
    const without = byId(resultsOf(await suite.run(variant, only), suite));
    const withIt = byId(resultsOf(await suite.run({}, only), suite));
    const statusIn = (results: Map<string, TestResult>, test: TestResult) => results.get(testId(test))?.status;
    const tests = sample.filter((test) => statusIn(without, test) === "failed" && statusIn(withIt, test) === "passed");
    if (tests.length > 0) return { tests };
    if (sample.every((test) => statusIn(without, test) === "passed")) break;
  }
  return { tests: [], unproven: "flaky" };
}
