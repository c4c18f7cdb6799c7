import type { Environment } from "../../system/supervisor-types.ts";
import type { Reading, StreamReader } from "./reading.ts";

/** How to get each test's result from one runner. */
export interface TestRunner {
  name: string;
  /** Matches a command from its program on, with no folder, and with no `npx`, `uv run` or the like before it. */
  command: RegExp;
  /** The arguments that make it write to `report`, as a file or as a folder of files. They go last, or before `--`. */
  args?(report: string, command: string): string[];
  /** Those that it still needs where the command writes to `{report}` itself. */
  ownReportArgs?: string[];
  /** Rewrites the command, where arguments are not enough. `PAWL_TEST_REPORT` always holds the report's path. */
  rewrite?(command: string): string;
  /** The variables that make it write a report, through any script. */
  env?(report: string, given: Environment): Environment;
  /** A variable from which it takes the same arguments, which reaches it through any script or Makefile. */
  variable?: string;
  /** It takes them from the variable alone. */
  onlyByVariable?: boolean;
  /** For a Node program, the path of its main script. A preloaded file then adds the arguments, wherever it is started. */
  nodeScript?: RegExp;
  /** Globs, from the check's folder, of reports that it writes unasked. Only those that the run wrote are read. */
  writes?: string[];
  /** Default: JUnit XML, TRX or TAP, whichever it is. */
  read?(report: string): Reading | undefined;
  /** What differs in its report between two runs of the same test, and is taken out. */
  varying?: RegExp;
  /** For a runner that reports on its output. */
  stream?(cwd: string): StreamReader;
  /** What the log gets in place of a line of that output. */
  logged?(line: string): string | undefined;
  /** The line by which it says that it stopped early. */
  stopped?: RegExp;
  /** The arguments that run these tests. To run more is harmless. Files are from the check's folder. */
  only?(tests: Selection, command: string): string[];
}

export interface Selection {
  files: string[];
  /** Without their groups. Missing when all the tests in the files are wanted. */
  names?: string[];
}
