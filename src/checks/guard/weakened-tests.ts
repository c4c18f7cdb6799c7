import type { FileChange, Suspicion } from "../../core/changes.ts";
import { isValue } from "./expectation.ts";
import { isCollected, isParked, isTestCode, isUnreadTest, languageOf } from "./languages.ts";
import { some, Tally, unmatched } from "./tally.ts";
import { readTests, type TestCase, type TestFile } from "./test-cases.ts";

const SAYS = {
  "test-removed": "Tests were removed or commented out",
  "test-emptied": "Tests lost all their assertions",
  "test-skipped": "Tests that used to run are skipped or expected to fail",
  "test-bypassed": "Tests can now return early or swallow a failure",
  "test-focused": "A test is focused, which turns off the others",
  "test-left-suite": "Tests are now where the runner does not look",
  "expectation-changed": "Expectations were rewritten or dropped",
};
type Finding = { kind: keyof typeof SAYS; path: string; name?: string };

const SNAPSHOT = /\.(?:snap|golden|ambr)$/;
/** These runners take every file in `test/`. */
const RUNS_ANY_NAME = /["'](?:node:test|mocha|chai|ava|tap)["']/;
const key = (parts: string[]) => parts.join("\0");

/** Compares all the tests before with all the tests after, so one that only moved is no loss. */
export function weakenedTests(changes: FileChange[]): Suspicion[] {
  const gone = changes.filter(leftSuite);
  const rest = changes.filter((change) => !leftSuite(change));
  const before = rest.map(({ path, oldPath, before }) => ({ ...readTests(oldPath ?? path, before), path }));
  const after = rest.map(({ path, after }) => readTests(path, after));
  const findings: Finding[] = [
    ...gone.map(({ path }): Finding => ({ kind: "test-left-suite", path })),
    ...compareCases(before, after),
    ...newlyFocused(before, after),
    ...rest.flatMap(unseenLosses),
    ...rest.flatMap(unreadLosses),
    ...unlinkedModules(rest),
  ];
  return report(findings, changes);
}

function leftSuite({ path, oldPath, before, after = "" }: FileChange): boolean {
  if (isTestCode(path) && RUNS_ANY_NAME.test(after) && !isParked(path) && /(?:^|\/)test\//.test(path)) return false;
  if (oldPath === undefined || !isCollected(oldPath) || isCollected(path)) return false;
  return readTests(oldPath, before).cases.length > 0;
}

function compareCases(before: TestFile[], after: TestFile[]): Finding[] {
  const casesOf = (files: TestFile[]) => files.flatMap(({ path, cases }) => cases.map((test) => ({ ...test, path })));
  const [old, fresh] = withoutUntouched(casesOf(before), casesOf(after));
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

function withoutUntouched(old: TestCase[], fresh: TestCase[]): [TestCase[], TestCase[]] {
  const identity = ({ name, body, skipped }: TestCase) => key([name, body, String(skipped)]);
  const only = (these: TestCase[], those: TestCase[]) => {
    const others = new Tally(those.map(identity));
    return these.filter((test) => !others.take(identity(test)));
  };
  return [only(old, fresh), only(fresh, old)];
}

/** An assertion lives on in a running test, in a new helper, or as values in new rows of a table. */
function survivors(before: TestFile[], after: TestFile[], fresh: TestCase[]) {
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

/** Losses that show in no single test: a file too large to read, a `TestMain` that runs nothing, stored output. */
function unseenLosses({ path, status, before, after }: FileChange): Finding[] {
  if (status === "deleted" && before === undefined && isCollected(path) && languageOf(path) !== "rust") {
    return [{ kind: "test-removed", path }];
  }
  const runsNothing = (text = "") => /^func TestMain\(/m.test(text) && !/\bm\.Run\(|\(m[,)]/.test(text);
  if (path.endsWith("_test.go") && runsNothing(after) && !runsNothing(before)) {
    return [{ kind: "test-bypassed", path, name: "TestMain" }];
  }
  if (!SNAPSHOT.test(path) || before === undefined) return [];
  const lines = (text = "") => text.split(/\r?\n/).filter(Boolean);
  return unmatched(lines(before), lines(after)).length > 0 ? [{ kind: "expectation-changed", path }] : [];
}

function unreadLosses({ path, oldPath = path, status, before, after }: FileChange): Finding[] {
  if (status === "added" || !isUnreadTest(oldPath)) return [];
  if (status === "deleted" || (before?.trim() && after?.trim() === "")) return [{ kind: "test-removed", path }];
  return isUnreadTest(path) ? [] : [{ kind: "test-left-suite", path }];
}

/** Rust runs a file's tests only while some `mod` line names it. */
function unlinkedModules(changes: FileChange[]): Finding[] {
  const rust = changes.filter(({ path }) => languageOf(path) === "rust");
  const modules = (text = "") =>
    text.match(/(?<=^[ \t]{0,40}(?:#\[cfg\(test\)\] )?(?:pub )?mod )\w*tests?\b(?=;| \{)/gm) ?? [];
  const kept = new Set(rust.flatMap(({ after }) => modules(after)));
  return rust.flatMap(({ path, before = "", after }): Finding[] => {
    const lost = modules(before).filter((name) => !kept.has(name) && before.includes(`mod ${name};`));
    const moved = (name: string) =>
      rust.some((other) => other.status !== "modified" && (other.oldPath ?? other.path).endsWith(`${name}.rs`));
    return after === undefined
      ? []
      : lost.filter((name) => !moved(name)).map((name) => ({ kind: "test-left-suite", path, name }));
  });
}

function report(findings: Finding[], changes: FileChange[]): Suspicion[] {
  const oldPaths = new Map(changes.map(({ path, oldPath }) => [path, oldPath]));
  const groups = new Map<string, Finding & { names: string[] }>();
  for (const finding of findings) {
    const id = key([finding.kind, finding.path]);
    const group = groups.get(id) ?? { ...finding, names: [] };
    if (finding.name) group.names.push(finding.name);
    groups.set(id, group);
  }
  return [...groups.values()].map(({ kind, path, names }) => ({
    kind,
    paths: [oldPaths.get(path) ?? [], path].flat(),
    detail: `${SAYS[kind]} in ${path}${names.length > 0 ? `: ${some(names)}` : ""}.`,
    allowedBy: "tests",
  }));
}
