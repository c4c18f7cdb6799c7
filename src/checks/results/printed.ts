import type { TestResult, TestStatus } from "../../core/proof/results.ts";
import type { StreamReader } from "./reading.ts";

const FORMATS = [
  // TAP. Indented lines are the parts of a test.
  /^(?<verdict>ok|not ok) \d+ (?:- )?(?<name>[^#]*?)(?: *# *(?<skip>SKIP|TODO|skip|todo)?.*)?$/,
  // Automake's harness
  /^(?<verdict>X?PASS|X?FAIL|SKIP|ERROR): (?<name>\S+)$/,
  // GoogleTest. Its summary repeats the failures, without their times.
  /^\[ +(?<verdict>OK|FAILED|SKIPPED) +\] (?<name>[\w/]+\.[\w/]+).* \(\d+ ms\)$/,
  // Unity
  /^(?<file>[^\s:]+):\d+:(?<name>\w+):(?<verdict>PASS|FAIL|IGNORE)\b/,
];
const statusOf = (verdict = ""): TestStatus =>
  /^(ok|OK|PASS)$/.test(verdict) ? "passed" : /^(SKIP|XFAIL|IGNORE)/.test(verdict) ? "skipped" : "failed";

/** Reads the test harnesses that write no report, and print a line for each test. */
export function printedReader(): StreamReader {
  const results: TestResult[] = [];
  return {
    read(line) {
      const found = FORMATS.find((format) => format.test(line))?.exec(line)?.groups;
      if (!found?.name) return undefined;
      const status = found.skip ? "skipped" : statusOf(found.verdict);
      results.push({ file: found.file ?? "", name: found.name, status, ...(status === "failed" && { failure: line }) });
      return undefined;
    },
    end: () => (results.length > 0 ? { results } : undefined),
  };
}
