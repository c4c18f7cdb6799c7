import type { Suspicion } from "../changes.ts";
import type { BrokenTest, ProofReport } from "./proof.ts";
import { testId } from "./results.ts";

export const OLD_TEST_FAILS = "old-test-fails";
const SHOWN = 3;
const FATES: Record<BrokenTest["fate"], string> = {
  changed: "edits the test, or a file that it uses",
  removed: "removes or renames the test",
  skipped: "skips the test",
};

export const testsLost = (detail: string): Suspicion => ({ kind: "tests-lost", paths: [], detail, allowedBy: "tests" });

/** The exact question for a second opinion: this old test, this failure, this change. */
export function doubtsOf({ broken = [], brokenCount = 0, lost, testFiles = [] }: ProofReport): Suspicion[] {
  const more = brokenCount > SHOWN ? ` So do ${brokenCount - SHOWN} more old tests.` : "";
  const failing = broken.slice(0, SHOWN).map((test, at): Suspicion => {
    const detail = `${describeBroken(test)} The change ${FATES[test.fate]} (${testFiles.slice(0, 5).join(", ") || test.file}).`;
    return {
      kind: OLD_TEST_FAILS,
      paths: testFiles,
      detail: detail + (at === SHOWN - 1 ? more : ""),
      allowedBy: "tests",
    };
  });
  return [...failing, ...(lost ? [testsLost(lost)] : [])];
}

export function describeBroken(test: BrokenTest): string {
  const subject = test.name
    ? `The old test "${testId(test)}" fails`
    : test.file
      ? `The old tests in ${test.file} do not load`
      : "The old tests do not run";
  const failure = test.failure
    ?.replace(/\n\s+at .*/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 300);
  return `${subject} on the new source${failure ? `: ${failure}` : ""}`.replace(/\.?$/, ".");
}
