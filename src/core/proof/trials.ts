import { byId, failedIn, type TestResult, type TestRun, testId } from "./results.ts";

/** A change, as proof sees it. */
export interface Change {
  /** The source files that differ in more than comments and layout. */
  sources: string[];
  /** The files whose tests differ. A Rust file, or one with doctests, may be a source file too. */
  tests: { path: string; isNew: boolean }[];
  /** It edits what is neither, such as a manifest. */
  editsTooling: boolean;
  /** The functions that it adds, such as `src/cart.js:40 roundUp`. */
  functions: string[];
  /** Its tests use a name that it adds, so they could fail without it for that alone. */
  needsNewNames: boolean;
  /** There is a grammar for some of its source. */
  isParsed: boolean;
}

/** The files on which tests are run. What is not said is as the change has it. */
export interface Variant {
  oldTests?: boolean;
  /** `old` is the source as it was. `emptied` keeps the new names, with nothing behind them. */
  source?: "old" | "emptied";
  /** The source files to which that is done. Default: all. */
  paths?: string[];
  /** Added functions to empty. */
  functions?: string[];
}

export interface Selection {
  files: string[];
  /** Without their groups. Missing when all the tests in the files are wanted. */
  names?: string[];
}

/** How a check ended on a variant. */
export interface Trial {
  status: "passed" | "failed" | "timeout" | "skipped";
  tests?: TestRun;
  /** The first error, and its kind in the table of failures. */
  error?: string;
  kind?: string;
}

/** A check that runs tests. */
export interface Suite {
  name: string;
  /** How it ended on the change, if it has been run. */
  now?: Trial;
  /** What is known of it before the change. */
  before?: { isGreen: boolean; tests?: TestRun };
  /** The ids of tests that are known to be flaky. */
  flaky?: ReadonlySet<string>;
  run(variant: Variant, only?: Selection): Promise<Trial>;
}

/** Failures that come before any test has looked at what the code does. */
const NOT_A_TEST = /^(?!assertion$|test-failure$|check-failure$|test-timeout$)/;

export const isNamed = ({ tests }: Trial): boolean => !!tests && !tests.isPlain && tests.results.length > 0;

/**
 * A trial's results, in the terms of the run on the change. Where that named no tests, the whole check is one test.
 * A failure with no name is one to load or to build. Those of flaky tests, and of tests that fail with the change
 * too, say nothing and are left out.
 */
export function resultsOf(trial: Trial, { name, now, flaky }: Suite): TestResult[] {
  const { status, tests, error: failure, kind = "" } = trial;
  if (status === "skipped") return [];
  const unbuilt: TestResult = { file: "", name: "", status: "failed", failure };
  if (now && !isNamed(now)) {
    if (status === "passed") return [{ file: "", name, status }];
    return [status === "failed" && !NOT_A_TEST.test(kind) ? { ...unbuilt, name } : unbuilt];
  }
  const results = tests && !tests.isPlain ? tests.results : [];
  if (status !== "passed" && results.length === 0) return [unbuilt];
  const excused = byId(failedIn(now?.tests));
  return results.filter((test) => test.status !== "failed" || !(excused.has(testId(test)) || flaky?.has(testId(test))));
}

/** The least that a runner can be asked for, to run these tests. */
export function selecting(tests: TestResult[]): Selection | undefined {
  const files = [...new Set(tests.map(({ file }) => file))];
  if (files.length === 0 || files.includes("")) return undefined;
  const names = tests.map(({ name }) => name.replace(/.* > /s, "").replace(/ #\d+$/, ""));
  // Runners differ in how they write a name that holds an argument, or that a test made up.
  return names.every((name) => /^[\w ,.'/-]{1,200}$/.test(name)) ? { files, names: [...new Set(names)] } : { files };
}

export function describeTrial(check: string, { oldTests, source, functions = [] }: Variant): string {
  if (oldTests) return `Running the old tests of "${check}"`;
  if (functions.length > 0)
    return `Running "${check}" with ${functions.length > 1 ? `${functions.length} functions` : functions[0]} emptied`;
  return `Running "${check}" ${source ? "without" : "with"} the change`;
}
