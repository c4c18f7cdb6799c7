import type { TestResult } from "../../core/proof/results.ts";
import { parsed, type Reading } from "./reading.ts";

/** What the reporters in `src/reporters` write: `"begin"`, a result for each test, then `"end"`. */
export function readJsonLines(text: string): Reading {
  const lines = text.split("\n").map((line) => parsed<TestResult | "begin" | "end">(line));
  const times = (mark: string) => lines.filter((line) => line === mark).length;
  return { results: lines.filter((line) => typeof line === "object"), isUnfinished: times("begin") > times("end") };
}
