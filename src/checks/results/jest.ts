import type { TestResult, TestStatus } from "../../core/proof/results.ts";
import { GROUP, parsed, type Reading } from "./reading.ts";

interface Report {
  testResults?: {
    name: string;
    status: string;
    message?: string;
    assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
  }[];
}

const STATUSES: Record<string, TestStatus> = { passed: "passed", failed: "failed" };

/** Jest's `--json`, which Vitest writes too. */
export function readJestJson(json: string): Reading | undefined {
  const files = parsed<Report>(json)?.testResults;
  const results = files?.flatMap(({ name: file, status, message, assertionResults }) => {
    const tests = assertionResults.map(
      (test): TestResult => ({
        file,
        name: [...test.ancestorTitles.filter(Boolean), test.title].join(GROUP),
        status: STATUSES[test.status] ?? "skipped",
        failure: test.failureMessages?.[0],
      }),
    );
    const isUnexplained = status === "failed" && !tests.some((test) => test.status === "failed");
    return isUnexplained ? [...tests, { file, name: "", status: "failed" as const, failure: message }] : tests;
  });
  return results && { results };
}
