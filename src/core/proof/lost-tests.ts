import type { TestResult, TestRun, TestStatus } from "./results.ts";

const NAMED = 3;

/**
 * One sentence, if tests that ran before are now gone or skipped. A test that moves, to another file or group, keeps its name.
 * Where the old tests are known to hold, `mayRename` lets a new name in a file stand for one that is gone.
 */
export function lostTests(before: TestRun, after: TestRun, mayRename = false): string | undefined {
  const [earlier, ran] = [having(before, "passed", "failed"), having(after, "passed", "failed")];
  const skipped = without(having(after, "skipped"), having(before, "skipped"), nameOf);
  const missing = without(earlier, ran, nameOf);
  const isListed = (ran.length > 0 || after.count === 0) && before.isPlain === after.isPlain;
  const absent = without(missing, skipped, nameOf);
  const gone = !isListed ? [] : mayRename ? unreplaced(absent, without(ran, earlier, nameOf), after) : absent;
  // With no list to look in, a test is known to be lost only if it is now reported as skipped.
  const lost = [...gone, ...without(missing, absent, nameOf)];
  if (lost.length > 0) {
    const fate = gone.length === 0 ? "skipped" : gone.length === lost.length ? "gone" : "gone or skipped";
    const names = lost
      .map(nameOf)
      .sort()
      .slice(0, NAMED)
      .map((name) => JSON.stringify(name));
    const more = lost.length > NAMED ? ` and ${lost.length - NAMED} more` : "";
    const subject = lost.length === 1 ? "1 test that ran before is" : `${lost.length} tests that ran before are`;
    return `${subject} now ${fate}: ${names.join(", ")}${more}.`;
  }
  const isFewer = !before.isPartial && !after.isPartial && after.count < before.count;
  return isFewer ? `The number of tests that run fell from ${before.count} to ${after.count}.` : undefined;
}

/** The tests of a file that is gone may be under new names in any other. */
function unreplaced(absent: TestResult[], fresh: TestResult[], after: TestRun): TestResult[] {
  const files = new Set(after.results.map(fileOf));
  const left = without(absent, fresh, fileOf);
  const homeless = left.filter(({ file }) => !files.has(file));
  return homeless.length > without(fresh, absent, fileOf).length ? left : left.filter(({ file }) => files.has(file));
}

const nameOf = ({ name }: TestResult) => name.replace(/^.* > | #\d+$/gs, "");
const fileOf = ({ file }: TestResult) => file;

const having = ({ results }: TestRun, ...statuses: TestStatus[]): TestResult[] =>
  results.filter(({ name, status }) => name && statuses.includes(status));

/** Two tests may share a key, so each of `others` cancels only one. */
function without(tests: TestResult[], others: TestResult[], keyOf: (test: TestResult) => string): TestResult[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return tests.filter((test) => {
    const count = left.get(keyOf(test)) ?? 0;
    left.set(keyOf(test), count - 1);
    return count <= 0;
  });
}
