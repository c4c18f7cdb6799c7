import type { TestRun, TestStatus } from "../core/proof/results.ts";

const NAMED = 3;

/** One sentence, if tests that ran before are now gone or skipped. A test that moves keeps its name. */
export function lostTests(before: TestRun, after: TestRun): string | undefined {
  if (before.isPartial || after.isPartial || !before.results) return undefined;
  const ran = namesIn(after, "passed", "failed");
  const skipped = without(namesIn(after, "skipped"), namesIn(before, "skipped"));
  const missing = without(namesIn(before, "passed", "failed"), ran);
  const isListed = (ran.length > 0 || after.count === 0) && before.isPlain === after.isPlain;
  // With no list to look in, a test is known to be lost only if it is now reported as skipped.
  const gone = without(missing, skipped);
  const lost = isListed ? missing : without(missing, gone);
  if (lost.length > 0) {
    const fate = !isListed || gone.length === 0 ? "skipped" : gone.length === lost.length ? "gone" : "gone or skipped";
    const names = lost.slice(0, NAMED).map((name) => JSON.stringify(name));
    const more = lost.length > NAMED ? ` and ${lost.length - NAMED} more` : "";
    const subject = lost.length === 1 ? "1 test that ran before is" : `${lost.length} tests that ran before are`;
    return `${subject} now ${fate}: ${names.join(", ")}${more}.`;
  }
  return after.count < before.count
    ? `The number of tests that run fell from ${before.count} to ${after.count}.`
    : undefined;
}

const namesIn = ({ results }: TestRun, ...statuses: TestStatus[]): string[] =>
  results.filter(({ name, status }) => name && statuses.includes(status)).map(({ name }) => name);

/** Two tests may share a name, so each of `others` cancels only one. */
function without(names: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const name of others) left.set(name, (left.get(name) ?? 0) + 1);
  return names.filter((name) => {
    const count = left.get(name) ?? 0;
    left.set(name, count - 1);
    return count <= 0;
  });
}
