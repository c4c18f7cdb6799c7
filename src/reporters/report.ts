import { appendFileSync } from "node:fs";
import type { TestResult } from "../core/proof/results.ts";
import type { Selection } from "../core/proof/trials.ts";

const path = process.env.PAWL_TEST_REPORT;

/** The only tests that matter, if it is not all of them. */
export const only: Selection | undefined = JSON.parse(process.env.PAWL_TEST_ONLY ?? "null") ?? undefined;

/** Written at once, so that a run which is cut short leaves a beginning with no end. */
export function report(line: TestResult | "begin" | "end"): void {
  if (path) appendFileSync(path, `${JSON.stringify(line)}\n`);
}

/** What a test file prints, for the reporter in the process above it. */
export const EXITED = "pawl: process.exit() ended this test file.";
