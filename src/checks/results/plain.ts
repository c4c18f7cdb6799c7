import type { TestResult, TestRun } from "../../core/proof/results.ts";
import { PROFILES } from "../../profiles/profiles.ts";

const TEST_LINES = PROFILES.flatMap(({ testLines }) => testLines);
const ANY_TEST_LINE = new RegExp(TEST_LINES.map(({ pattern }) => pattern.source).join("|"));
/** Past this, tests are only counted. */
const MAX_NAMES = 100_000;

/** The fallback where there is no report: reads, line by line, what a runner prints for people. */
export function plainReader() {
  const names = { ran: [] as string[], skipped: [] as string[] };
  const seen = { ran: 0, skipped: 0 };
  let total: number | undefined;
  let depth = 0;

  return {
    read(line: string): void {
      const row = ANY_TEST_LINE.test(line) && TEST_LINES.find(({ pattern }) => pattern.test(line));
      if (!row) return;
      if ("count" in row) {
        total = (total ?? 0) + row.count(line);
        return;
      }
      const previous = depth;
      depth = line.search(/\S/);
      if (row.nests && depth < previous) return;
      const name = row.pattern.exec(line)?.[1];
      // A copy, because a slice keeps the whole chunk of output that it came from alive.
      if (++seen[row.is] <= MAX_NAMES && name) names[row.is].push(structuredClone(name));
    },

    /** The lines do not say which tests failed, so only a run that passed has results. */
    end(hasPassed: boolean): TestRun | undefined {
      if (total === undefined && seen.ran + seen.skipped === 0) return undefined;
      // Go reports a total only for packages without tests.
      const count = total || seen.ran;
      // Some runners name only slow tests, or those of a lone file. A part of the list would make the rest look lost.
      const isWhole = seen.ran >= count && seen.ran <= MAX_NAMES;
      const results = [
        ...(isWhole ? names.ran : []).map((name): TestResult => ({ file: "", name, status: "passed" })),
        ...names.skipped.map((name): TestResult => ({ file: "", name, status: "skipped" })),
      ];
      return { results: hasPassed ? results : [], count, isPlain: true };
    },
  };
}
