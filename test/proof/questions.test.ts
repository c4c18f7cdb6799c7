// The two questions over a made-up suite: each test is a function of the variant, and of how often it has run.
import { describe, expect, test } from "vitest";
import { askTests, runsTests } from "../../src/core/proof/questions.ts";
import { describeTrial } from "../../src/core/proof/trials.ts";

const passes = () => undefined;
const notices = ({ source, functions }) => (source || functions) && "expected 2";
const needsName = ({ source }) => source === "old" && "expected undefined to be truthy";
const LOAD = "does not load";

/** `tests` and `old` map `file: name` to a function that gives a failure, if there is one. */
async function ask({
  tests,
  old = { "a: old": passes },
  change,
  isNamed = true,
  kind = "assertion",
  asking,
  isKnown = true,
}) {
  const trials = [];
  const runs = new Map();
  const trial = (variant, only) => {
    const results = Object.entries(variant.oldTests ? old : tests).flatMap(([id, behave]) => {
      const [file, name] = id.split(": ");
      if (only && !(only.files.includes(file) && (only.names?.includes(name) ?? true))) return [];
      runs.set(id, (runs.get(id) ?? 0) + 1);
      const failure = behave(variant, runs.get(id)) || undefined;
      return { file, name: failure === LOAD ? "" : name, status: failure ? "failed" : "passed", failure };
    });
    const error = results.find(({ failure }) => failure)?.failure;
    const status = error === "hangs" ? "timeout" : error ? "failed" : "passed";
    return {
      status,
      error,
      kind,
      tests: isNamed && status !== "timeout" ? { results, count: results.length } : undefined,
    };
  };
  const results = Object.keys(old).map((id) => ({
    file: id.split(": ")[0],
    name: id.split(": ")[1],
    status: "passed",
  }));
  const suite = {
    name: "test",
    now: trial({}),
    before: isKnown ? { isGreen: true, tests: isNamed ? { results, count: results.length } : undefined } : undefined,
    async run(variant, only) {
      trials.push(`${describeTrial("test", variant)}${only ? ` on ${only.names ?? only.files}` : ""}`);
      return trial(variant, only);
    },
  };
  const usual = { sources: ["s"], tests: [{ path: "a", isNew: false }], functions: [], isParsed: true };
  return { ...(await askTests({ ...usual, ...change }, [suite], { hasTime: () => true, ...asking })), trials };
}

const withNew = (behave) => ({ "a: old": passes, "a: new": behave });
const ADDS = { functions: ["s:1 f"], needsNewNames: true };

describe("does a test notice the change?", () => {
  test.for([
    ["one that fails without it", { tests: withNew(notices) }, { tests: ["a: new"] }],
    ["none", { tests: withNew(passes) }, { tests: [], unproven: "unnoticed" }],
    [
      "one that fails with its new function emptied",
      { tests: withNew(notices), change: ADDS },
      { tests: ["a: new"], unnoticed: [] },
    ],
    [
      "one that needs only a name",
      { tests: withNew(needsName), change: ADDS },
      { tests: [], unproven: "name-only", unnoticed: ["s:1 f"] },
    ],
    [
      "one that needs only a new export",
      { tests: withNew(({ source }) => source === "old" && "f is not a function") },
      { unproven: "name-only" },
    ],
    [
      "one that calls a missing method, with no grammar",
      { tests: withNew(({ source }) => source && "undefined method f"), change: { isParsed: false } },
      { tests: ["a: new"] },
    ],
    [
      "a file that does not compile, with no grammar",
      { tests: withNew(({ source }) => source && LOAD), change: { isParsed: false } },
      { unproven: "name-only" },
    ],
    [
      "one that fails on every second run",
      { tests: withNew((_, run) => run % 2 === 0 && "no") },
      { tests: [], unproven: "flaky" },
    ],
    [
      "one that passes only the first time",
      { tests: withNew((_, run) => run > 1 && "no") },
      { tests: [], unproven: "flaky" },
    ],
    [
      "one that hangs without it",
      { tests: withNew(({ source }) => source && "hangs") },
      { tests: [], unproven: "timeout" },
    ],
    [
      "an untouched one, through a changed fixture",
      { tests: { "a: old": notices }, change: { tests: [{ path: "fixture", isNew: false }] } },
      { tests: ["a: old"] },
    ],
    [
      "an old one that fails only because a helper was emptied",
      {
        tests: { "a: old": ({ source, functions }) => (source === "emptied" || functions) && "no", "a: new": passes },
        change: ADDS,
      },
      { tests: [], unnoticed: [] },
    ],
    [
      "an old one with a new assertion, in a file that needs a new name",
      { tests: { "a: old": (variant) => (variant.source === "old" ? LOAD : notices(variant)) }, change: ADDS },
      { tests: ["a: old"] },
    ],
    ["a whole check", { tests: withNew(notices), isNamed: false }, { tests: ["test"] }],
    [
      "a whole check that needs only a name",
      { tests: withNew(needsName), isNamed: false, change: ADDS },
      { tests: [] },
    ],
    [
      "a whole check that does not compile",
      { tests: withNew(notices), isNamed: false, kind: "compile-error" },
      { tests: [] },
    ],
    [
      "with nothing known from before",
      { tests: withNew(notices), change: ADDS, isKnown: false },
      { tests: ["a: new"] },
    ],
  ])("%s", async ([, given, expected]) => {
    expect(await ask(given)).toMatchObject(expected);
  });

  test("only the touched file is run whole, and nothing at all when no test changed", async () => {
    expect((await ask({ tests: { ...withNew(notices), "b: other": passes } })).trials).toEqual([
      'Running the old tests of "test" on a',
      'Running "test" without the change on a',
      'Running "test" without the change on new',
      'Running "test" with the change on new',
    ]);
    const untested = await ask({ tests: { "a: old": passes }, change: { tests: [] } });
    expect(untested).toMatchObject({ trials: [], unproven: "no-new-test" });
  });

  test("a function is listed only if no test in any file notices it, and as long as there is time", async () => {
    const only =
      (label) =>
      ({ source, functions }) =>
        (source || functions?.includes(label)) && "no";
    const given = {
      tests: { ...withNew(only("f")), "b: other": ({ functions }) => functions?.includes("g") && "no" },
      change: { ...ADDS, functions: ["f", "g", "h"] },
    };
    expect(await ask(given)).toMatchObject({ tests: ["a: new"], unnoticed: ["h"] });
    expect(await ask({ ...given, asking: { hasTime: () => false } })).toMatchObject({
      tests: ["a: new"],
      unnoticed: [],
      untried: 3,
    });
  });
});

describe("do the old tests hold?", () => {
  const fails = () => "expected 1";

  test.for([
    ["one fails, and was edited", { "a: old": fails }, { "a: old": passes }, [["old", "changed"]], undefined],
    ["one fails, and was renamed", { "a: old": fails }, { "a: new": passes }, [["old", "removed"]], undefined],
    ["one holds, and was renamed", { "a: old": passes }, { "a: new": passes }, undefined, undefined],
    [
      "one holds, and is gone",
      { "a: old": passes, "a: two": passes },
      { "a: old": passes },
      undefined,
      '1 test that ran before is now gone: "two".',
    ],
    ["one is flaky", { "a: old": (_, run) => run === 2 && "no" }, { "a: old": passes }, undefined, undefined],
    ["one fails with the change too, and is excused", { "a: old": fails }, { "a: old": fails }, undefined, undefined],
  ])("%s", async ([, old, tests, broken, lost]) => {
    const report = await ask({ old, tests });
    expect([report.broken?.map(({ name, fate }) => [name, fate]), report.lost]).toEqual([broken, lost]);
  });

  test("a new helper makes them all run", async () => {
    const report = await ask({
      old: { "b: old": fails },
      tests: { "b: old": passes },
      change: { tests: [{ path: "conftest", isNew: true }] },
    });
    expect(report).toMatchObject({ broken: [{ file: "b", failure: "expected 1" }], testFiles: ["conftest"] });
  });
});

test.for([
  [{ name: "test", run: "./ci" }, true],
  [{ name: "unit", run: "sh run-tests.sh" }, true],
  [{ name: "built", run: "test -f dist/a.js" }, false],
  [{ name: "lint", run: "eslint src test" }, false],
  [{ name: "test", run: "npm run migrate && npm test" }, false],
  [{ name: "test", run: "./ci", changesOnly: true }, false],
])("%j is run on a change that was taken out: %s", ([check, expected]) => {
  expect(runsTests(check, false)).toBe(expected);
});
