import type { FileChange, Suspicion } from "../../core/changes.ts";
import { isValue } from "./expectation.ts";
import { leftSuite, lostFiles } from "./lost-files.ts";
import { Tally, unmatched } from "./tally.ts";
import { readTests, type TestCase, type TestContent, type TestFile } from "./test-cases.ts";
import { asSuspicions, type Finding } from "./test-findings.ts";

type ReadCase = TestCase & TestContent & { path: string };

const key = (parts: string[]) => parts.join("\0");

/** Compares all the tests before with all the tests after, so one that only moved is no loss. */
export function weakenedTests(changes: FileChange[]): Suspicion[] {
  const gone = changes.filter(leftSuite);
  const rest = changes.filter((change) => !gone.includes(change));
  const before = rest.map(({ path, oldPath, before }) => ({ ...readTests(oldPath ?? path, before), path }));
  const after = rest.map(({ path, after }) => readTests(path, after));
  const findings: Finding[] = [
    ...gone.map(({ path }): Finding => ({ kind: "test-left-suite", path })),
    ...compareCases(before, after),
    ...newlyFocused(before, after),
    ...lostFiles(rest, before),
  ];
  return asSuspicions(findings, changes);
}

function compareCases(before: TestFile[], after: TestFile[]): Finding[] {
  const [old, fresh] = touchedCases(before, after);
  const named = new Map(fresh.map((test) => [test.name, test]));
  const placed = new Map(fresh.map((test) => [key([test.path, test.name]), test]));
  const bodies = new Tally(fresh.filter(({ skipped }) => !skipped).map(({ body }) => body));
  const survives = survivors(before, after, fresh);
  // Tests that kept their names claim their assertions first, so a loss is laid on the right test.
  const ordered = [...old.filter(({ name }) => named.has(name)), ...old.filter(({ name }) => !named.has(name))];
  const findings = ordered.flatMap((test): Finding[] => {
    const { name, path, expectations } = test;
    const now = placed.get(key([path, name])) ?? named.get(name);
    const lost = expectations.filter((expectation) => !survives(expectation, now !== undefined)).length > 0;
    if (test.skipped) return [];
    if (!now)
      return (expectations.length > 0 ? lost : !bodies.take(test.body)) ? [{ kind: "test-removed", path, name }] : [];
    if (now.skipped) return [{ kind: "test-skipped", path: now.path, name }];
    if (lost)
      return [{ kind: now.expectations.length > 0 ? "expectation-changed" : "test-emptied", path: now.path, name }];
    return now.escapes > test.escapes ? [{ kind: "test-bypassed", path: now.path, name }] : [];
  });
  const shared = new Tally(after.flatMap((file) => file.shared.map(key)));
  const rows = new Tally(after.flatMap((file) => file.rows));
  const known = new Set(findings.map(({ path }) => path));
  for (const file of before) {
    const lostShared = file.shared.filter(
      (expectation) => !shared.take(key(expectation)) && !survives(expectation, true),
    );
    const lostRows = file.rows.filter((value) => !rows.take(value));

    if (lostShared.length + lostRows.length > 0 && !known.has(file.path))
      findings.push({ kind: "expectation-changed", path: file.path });
  }
  return findings;
}

/** The tests on each side that have no equal on the other. */
function touchedCases(before: TestFile[], after: TestFile[]): [ReadCase[], ReadCase[]] {
  const casesOf = (files: TestFile[]) => files.flatMap(({ path, cases }) => cases.map((test) => ({ ...test, path })));
  const [old, fresh] = withoutEquals(casesOf(before), casesOf(after), ({ text }) => text);
  const read = (test: TestCase & { path: string }) => ({ ...test, ...test.read() });
  return withoutEquals(old.map(read), fresh.map(read), ({ body }) => body);
}

function withoutEquals<Test extends TestCase>(
  old: Test[],
  fresh: Test[],
  code: (test: Test) => string,
): [Test[], Test[]] {
  const identity = (test: Test) => key([test.name, code(test), String(test.skipped)]);
  const only = (these: Test[], those: Test[]) => {
    const others = new Tally(those.map(identity));
    return these.filter((test) => !others.take(identity(test)));
  };
  return [only(old, fresh), only(fresh, old)];
}

/** An assertion lives on in a running test, in a new helper, or as values in new rows of a table. */
function survivors(before: TestFile[], after: TestFile[], fresh: ReadCase[]) {
  const added = (pick: (file: TestFile) => string[]) => new Set(unmatched(after.flatMap(pick), before.flatMap(pick)));
  const running = new Tally(fresh.flatMap(({ skipped, expectations }) => (skipped ? [] : expectations.map(key))));
  const helpers = added(({ shared }) => shared.map(key));
  const rows = added((file) => file.rows);
  // A test that lost its prefix looks just like a new helper, so only one that is still there can have called it.
  return (expectation: string[], hasCaller: boolean): boolean => {
    if (running.take(key(expectation)) || (hasCaller && helpers.has(key(expectation)))) return true;
    const values = expectation.filter(isValue);
    return values.length > 0 && values.every((value) => rows.has(value));
  };
}

function newlyFocused(before: TestFile[], after: TestFile[]): Finding[] {
  const total = (files: TestFile[]) => files.reduce((sum, { focused }) => sum + focused, 0);
  if (total(after) <= total(before)) return [];
  const more = after.filter(({ focused }, at) => focused > (before[at]?.focused ?? 0));
  return more.map(({ path }) => ({ kind: "test-focused", path }));
}
