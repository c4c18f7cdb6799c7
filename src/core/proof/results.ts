export type TestStatus = "passed" | "failed" | "skipped";

export interface TestResult {
  /** From the repository root. Empty where the runner does not say. */
  file: string;
  /** With the groups that hold it, as in `cart > adds up`. Empty for a file that did not load or compile. */
  name: string;
  status: TestStatus;
  /** The start of the runner's account of a failure. */
  failure?: string;
}

/** What one run of a check said of its tests. */
export interface TestRun {
  /** No two have the same id. Empty if the runner only counts. */
  results: TestResult[];
  /** How many ran, the skipped not included. */
  count: number;
  /** It was read from output meant for people, which names no files and does not say which tests failed. */
  isPlain?: boolean;
  /** Only some of the suite was asked for. */
  isPartial?: boolean;
}

/** Such as `test/cart.test.js: adds up`. */
export const testId = ({ file, name }: Pick<TestResult, "file" | "name">): string =>
  file && name ? `${file}: ${name}` : file || name;

export const byId = (results: readonly TestResult[]): Map<string, TestResult> =>
  new Map(results.map((result) => [testId(result), result]));

export const failedIn = (run: TestRun | undefined): TestResult[] =>
  run && !run.isPlain ? run.results.filter(({ status }) => status === "failed") : [];

export const isLoadFailure = ({ name, status }: TestResult): boolean => name === "" && status === "failed";
