import type { TestResult } from "./results.ts";

export type ProofMode = "measure" | "require" | "never";

/** What `status --json` shows. */
export interface Proof {
  /** Tests that pass with the change and fail without it, such as `test/cart.test.js: adds up`. */
  tests: string[];
  /** Added functions that can be emptied with no test failing, such as `src/cart.js:40 roundUp`. */
  unnoticed: string[];
}

/** Why a change is not proven. */
export type Unproven =
  | "no-test-check"
  | "no-source"
  | "no-new-test"
  | "unnoticed"
  | "name-only"
  | "flaky"
  | "red"
  | "timeout"
  | "shared"
  | "held"
  | "never";

export const WHY_UNPROVEN: Record<Unproven, string> = {
  "no-test-check": "no check runs tests on it",
  "no-source": "it changes no source code",
  "no-new-test": "no test was added or changed",
  unnoticed: "the tests pass without it",
  "name-only": "the tests need its names to exist, but none fails for what it does",
  flaky: "the tests that failed without it are flaky",
  red: "its tests do not pass yet",
  timeout: "the tests ran out of time without it",
  shared: "it was done in a batch, and no test is known to notice its own part",
  held: "it was red on purpose, and a later task made it pass",
  never: "proof is turned off",
};

/** With these, nothing could be measured. */
export const UNMEASURED: readonly Unproven[] = ["no-test-check", "no-source", "red", "timeout", "held", "never"];

/** An old test that fails on the new source. */
export interface BrokenTest extends Pick<TestResult, "file" | "name" | "failure"> {
  /** What the change did to it. */
  fate: "changed" | "removed" | "skipped";
}

/** The answers to the two questions. The ledger stores it. */
export interface ProofReport extends Proof {
  unproven?: Unproven;
  /** The first few. `brokenCount` says how many there are. */
  broken?: BrokenTest[];
  brokenCount?: number;
  /** A sentence on the old tests that no longer run. */
  lost?: string;
  /** The edited files whose old tests pass on the new source. */
  holding?: string[];
  /** The tests' files that the change edits, which are put back if it is refused. */
  testFiles?: string[];
  /** How many added functions were not tried, for lack of time. */
  untried?: number;
  /** For a batch: whether a test notices each source file, taken out by itself. */
  noticed?: Record<string, string[]>;
  /** For a batch: how many parts can be taken out one by one. Each added function is one, and so is each other file. */
  parts?: number;
}

export const proofOf = ({ tests, unnoticed, unproven }: ProofReport): Proof | null =>
  unproven && UNMEASURED.includes(unproven) ? null : { tests, unnoticed };

export const unmeasured = (unproven: Unproven): ProofReport => ({ tests: [], unnoticed: [], unproven });
