import { Parser } from "htmlparser2";
import type { TestResult, TestStatus } from "../../core/proof/results.ts";
import type { Reading } from "./reading.ts";

const STATUSES: Record<string, TestStatus> = { Passed: "passed", NotExecuted: "skipped", Inconclusive: "skipped" };

/** The report of `dotnet test`. */
export function readTrx(xml: string): Reading {
  const results: TestResult[] = [];
  let test: TestResult | undefined;
  let isInMessage = false;
  const parser = new Parser(
    {
      onopentag(tag, { testName = "", outcome = "" }) {
        isInMessage = tag === "Message";
        if (tag !== "UnitTestResult") return;
        test = { file: "", name: testName, status: STATUSES[outcome] ?? "failed" };
        results.push(test);
      },
      ontext(text) {
        if (test && isInMessage) test.failure = (test.failure ?? "") + text;
      },
      onclosetag(tag) {
        isInMessage = false;
        if (tag === "UnitTestResult") test = undefined;
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return { results };
}
