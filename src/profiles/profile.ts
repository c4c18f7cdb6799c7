import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import type { Project } from "./project.ts";

/** What is particular to one language and its tools. Agent hooks load these, so they import no packages. */
export interface Profile {
  name: string;
  /** The file names that make a folder a project. `*.sln` is any name with that ending. */
  manifests: readonly string[];
  /** With no manifest anywhere, one of these files makes the repository's root a project. */
  looseFiles?: RegExp;
  /**
   * For a stack whose manifests also turn up as a side show, such as a Gemfile for the docs: the program that it needs.
   * Beside another stack's tests, its projects count only if they have tests too and this is installed.
   */
  runtime?: string;
  /** A build tool that other stacks may wrap. It is used only where they leave most of the folder untested. */
  isFallback?: boolean;
  /** The other paths that `checks` looks at, apart from test files. */
  settings: RegExp;
  /** Globs are from the project's folder. Without `when`, a check runs on any change in that folder. */
  checks(project: Project): Candidate[];
  /** A safe command that supplies what the project declares, such as its dependencies, if this error calls for it. */
  remedy?(error: string, project: Project): string | undefined;
  affected: AffectedTests;
  errors: readonly ErrorShape[];
  testLines: readonly TestLine[];
  /** The exit status by which its test runner says that there are no tests. */
  noTestsStatus?: number;
  /** Commands whose build misses an edit of the same size, made within the second in which they last built. */
  buildsBySecond?: RegExp;
}

/** A check that the project calls for. `lacks` names the program for want of which it cannot run. */
export type Candidate = Check & { lacks?: string };

export interface AffectedTests {
  /** Commands that can run only this profile's tests. */
  runner: RegExp;
  test: RegExp;
  source: RegExp;
  /** A change to one of these affects every test of its project. */
  shared: RegExp;
  /** The runner takes folders, and a change affects the tests in its own. */
  byFolder?: boolean;
  /** These folders, and all that import them, directly or not. */
  withImporters?(folders: readonly string[], files: readonly string[], read: (path: string) => string): string[];
}

/** Best first. A passing test may log any error, so the report of a failed test outranks all else. */
export const RANKS = ["test", "tool", "shell", "general", "warning", "summary"] as const;

/** How one tool prints an error. Patterns take no flags, and see one line at a time. */
export interface ErrorShape {
  rank: (typeof RANKS)[number];
  start: RegExp;
  /** The error begins at the nearest earlier line that matches, if there is one close by. */
  from?: RegExp;
  /** Or it takes in all that came since the nearest earlier line that matches. */
  since?: RegExp;
  /** `start` counts only straight after a line that matches, and that line begins the error. */
  follows?: RegExp;
  /** It ends before a line that matches, or before the next `start`. */
  until?: RegExp;
  /** Of the lines around `start`, only these explain it. */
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

export function isManifest({ manifests }: Profile, path: string): boolean {
  const { base, ext } = posix.parse(path);
  return manifests.includes(base) || manifests.includes(`*${ext}`);
}

/** For a program that takes one file at a time. */
export const forEachFile = (command: string): string => `for file in {files}; do ${command} "$file" || exit; done`;

/** The number that `pattern` captures in a runner's summary, or 0. */
export const figure = (line: string, pattern: RegExp): number => Number(pattern.exec(line)?.[1] ?? 0);

/** After each phase the affected tests, and at the end the whole suite. With no way to pick tests, it runs each phase. */
export function testChecks(run: string, covers: string[], affected = run): Check[] {
  if (affected === run) return [{ name: "test", tier: "phase", run, covers, suite: true }];
  return [
    {
      name: "affected tests",
      tier: "phase",
      run: affected,
      partOfSuite: true,
      covers,
      ...(!affected.includes("{tests}") && { when: covers }),
    },
    { name: "test", tier: "final", run, covers, suite: true },
  ];
}
