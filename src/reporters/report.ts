import { appendFileSync } from "node:fs";
import type { TestResult } from "../core/proof/results.ts";

const path = process.env.PAWL_TEST_REPORT;

/** Written at once, so that a run which is cut short leaves a beginning with no end. */
export function report(line: TestResult | "begin" | "end"): void {
  if (path) appendFileSync(path, `${JSON.stringify(line)}\n`);
}

/** What a test file prints, for the reporter in the process above it. */
export const EXITED = "pawl: process.exit() ended this test file.";
