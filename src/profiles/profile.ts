import type { Check } from "../core/checks.ts";
import type { Project } from "./project.ts";

/** What is particular to one language and its tools. Agent hooks load these, so they import no packages. */
export interface Profile {
  name: string;
  /** The file names that make a folder a project. */
  manifests: readonly string[];
  /** Without a manifest, a test file is enough to make the repository's root a project. */
  manifestOptional?: boolean;
  /** The other paths that `checks` looks at, apart from test files. */
  settings: RegExp;
  /** Globs are from the project's folder. Without `when`, a check runs on any change in that folder. */
  checks(project: Project): Check[];
  /** A safe command that fetches the dependencies that the project declares, if this error calls for it. */
  remedy?(error: string, project: Project): string | undefined;
  affected: AffectedTests;
  errors: readonly ErrorShape[];
  testLines: readonly TestLine[];
  /** The exit status by which its test runner says that there are no tests. */
  noTestsStatus?: number;
}

export interface AffectedTests {
  /** Commands that can run only this profile's tests. */
  runner: RegExp;
  test: RegExp;
  source: RegExp;
  /** A change to one of these affects every test of its project. */
  shared: RegExp;
  /** The runner takes folders, and a change affects the tests in its own. */
  byFolder?: boolean;
}

/** Best first. A passing test may log any error, so the report of a failed test outranks all else. */
export const RANKS = ["test", "tool", "shell", "general", "warning", "summary"] as const;

/** How one tool prints an error. Patterns take no flags, and see one line at a time. */
export interface ErrorShape {
  rank: (typeof RANKS)[number];
  start: RegExp;
  /** The error begins at the nearest earlier line that matches, if there is one close by. */
  from?: RegExp;
  /** It ends before a line that matches, or before the next `start`. */
  until?: RegExp;
  /** Of the lines after `start`, only these explain it. */
  keep?: RegExp;
}

/** How a test runner reports one test, or a total. */
export type TestLine = { pattern: RegExp } & (
  | {
      /** Group 1 is the test's name, without its file or module. */
      is: "ran" | "skipped";
      /** A group of tests is reported like a test, after its members and indented less. */
      nests?: boolean;
    }
  | {
      /** How many tests that ran this line adds to the total. */
      count(line: string): number;
    }
);

/** The number that `pattern` captures in a runner's summary, or 0. */
export const figure = (line: string, pattern: RegExp): number => Number(pattern.exec(line)?.[1] ?? 0);

/** The whole suite at the end, and after each phase the affected tests if `affected` can run only those. */
export function testChecks(run: string, covers: string[], affected = run): Check[] {
  return [
    { name: "test", tier: "phase", run: affected, covers, ...(affected.includes("{files}") && { when: covers }) },
    { name: "test", tier: "final", run, covers, suite: true },
  ];
}
