import { byId, type TestResult, type TestRun, type TestStatus, testId } from "./results.ts";

/** Test names, by file. */
type Names = Record<string, string[]>;

/**
 * A test run as the ledger stores it: every failure, and otherwise only how it differs from the last accepted run of
 * the same check. So the whole suite is written once, and not after each task.
 */
export interface TestRecord extends Omit<TestRun, "results"> {
  failed?: TestResult[];
  passed?: Names;
  skipped?: Names;
  gone?: Names;
}

/** A check that ran, with its tests read back in full. */
export interface CheckWithTests {
  name: string;
  ms: number;
  isGreen: boolean;
  tests?: TestRun;
}

/** Past this many, failures are stored without their text. */
const EXPLAINED = 20;

export function recordOf({ results, ...run }: TestRun, accepted: TestRun | undefined): TestRecord {
  const [before, now] = [byId(accepted?.results ?? []), byId(results)];
  const newly = (status: TestStatus) =>
    namesOf(results.filter((result) => result.status === status && before.get(testId(result))?.status !== status));
  const failed = results
    .filter(({ status }) => status === "failed")
    .map(({ failure, ...result }, index) => (index < EXPLAINED ? { ...result, failure } : result));
  const files = new Set(results.map(({ file }) => file));
  const wasAsked = ({ file }: TestResult) => !run.isPartial || (file !== "" && files.has(file));
  const gone = (accepted?.results ?? []).filter((result) => wasAsked(result) && !now.has(testId(result)));
  return {
    ...run,
    failed: failed.length > 0 ? failed : undefined,
    passed: newly("passed"),
    skipped: newly("skipped"),
    gone: namesOf(gone),
  };
}

/** The run that a record stands for. Where it was partial, the files that did not run keep their last result. */
export function runOf(
  { failed = [], passed, skipped, gone, ...run }: TestRecord,
  accepted: TestRun | undefined,
): TestRun {
  const results = byId(accepted?.results ?? []);
  for (const result of [...resultsOf(passed, "passed"), ...resultsOf(skipped, "skipped"), ...failed]) {
    results.set(testId(result), result);
  }
  for (const result of resultsOf(gone, "skipped")) results.delete(testId(result));
  return { ...run, results: [...results.values()] };
}

function namesOf(results: TestResult[]): Names | undefined {
  const names = new Map<string, string[]>();
  for (const { file, name } of results) (names.get(file) ?? names.set(file, []).get(file))?.push(name);
  return names.size > 0 ? Object.fromEntries(names) : undefined;
}

const resultsOf = (names: Names = {}, status: TestStatus): TestResult[] =>
  Object.entries(names).flatMap(([file, each]) => each.map((name) => ({ file, name, status })));
