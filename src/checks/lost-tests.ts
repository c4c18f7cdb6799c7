import type { TestList } from "./test-list.ts";

const NAMED = 3;

/** One sentence, if tests that ran before are now gone or skipped. */
export function lostTests(before: TestList, after: TestList): string | undefined {
  const skipped = without(after.skipped, before.skipped);
  const missing = without(before.ran, after.ran);
  const isListed = after.ran.length > 0 || countOf(after) === 0;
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
  const [was, is] = [countOf(before), countOf(after)];
  return is < was ? `The number of tests that run fell from ${was} to ${is}.` : undefined;
}

const countOf = ({ count, ran }: TestList): number => count ?? ran.length;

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
