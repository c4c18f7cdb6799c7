import type { Diagnosis } from "./failure.ts";
import type { PageLine, Serve } from "./page.ts";
import type { TestRecord } from "./proof/record.ts";
import type { TestRun } from "./proof/results.ts";

export type Tier = "task" | "phase" | "final";

export interface Check {
  /** Unique within its tier. */
  name: string;
  tier: Tier;
  /** A shell command, in which `{files}` and `{tests}` stand for arguments. */
  run: string;
  fix?: string;
  /** Globs from the repository root: the check runs when a changed path matches. */
  when?: string[];
  /** Globs from the repository root: the files that a pass says something about. Default: `when`, else all. */
  covers?: string[];
  /** Where it runs, from the repository root. `{files}` and `{tests}` are relative to it. */
  dir?: string;
  /** The profile that detected it. */
  profile?: string;
  /** A detected whole test suite, which moves to the task tier if it proves quick. */
  suite?: boolean;
  /** The part of a detected suite that a change affects. */
  partOfSuite?: boolean;
  /** It has effects, such as on a database, so `when` must match even at the baseline. */
  changesOnly?: boolean;
  /** Set where `run` is a `Page:` line, and no command. */
  page?: PageLine & { serve: Serve };
}

export type CheckResult = {
  name: string;
  ms: number;
  /** The path of its output. */
  log?: string;
  /** The tests that failed and then passed on the same files, or the check's own name if it names none. */
  flaky?: string[];
  /** The path of a picture of the page that it opened. */
  picture?: string;
  tests?: TestRecord;
} & (
  | { status: "skipped" }
  | {
      status: "passed";
      /** Whether it covers any of the changed files. */
      covers: boolean;
      /** How many old failures it still has. */
      excused?: number;
      /** The old failures that it no longer has. */
      fixed?: string[];
      /** Failed tests that an old failure had kept from running, and that now take its place. */
      revealed?: string[];
    }
  | {
      status: "failed";
      diagnosis: Diagnosis;
      /** The tests whose failure counts. At a baseline, all that fails. */
      failures?: Failures;
      /** How many more times it was run on the same files. */
      reruns?: number;
    }
);

/** What is red in a check: the ids of its tests, or else the fingerprints of its errors. */
export interface Failures {
  tests?: string[];
  errors?: string[];
}

/** One run of a check, before old failures and flaky tests are allowed for. */
export interface ObservedRun {
  result: CheckResult;
  tests?: TestRun;
  /** Every error in its output. An `id` holds when lines move. */
  errors?: { id: string; text: string }[];
  /** Whether it would cover any of the changed files, had it passed. */
  covers?: boolean;
}

/** The name of a task's own check. */
export const verifyName = (task: string): string => `Verify of ${task}`;
