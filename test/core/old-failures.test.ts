import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/checks/diagnose.ts";
import { apply } from "../../src/core/run/apply.ts";
import { nextRerun } from "../../src/core/run/flaky-tests.ts";
import { initialState } from "../../src/core/run/initial.ts";
import { judgeCheck } from "../../src/core/run/judge-check.ts";
import { isOwnTest } from "../../src/core/run/own-tests.ts";
import { checklist, table, times, write } from "./scripted/table.ts";

/** A check that is repeated and judged as the shell does it. `observe(files, run, only)` gives what one run finds. */
function judged(name, observe, { own = [], ms = 1 } = {}) {
  return (files, world) => {
    const state = initialState();
    for (const event of world.events) apply(state, structuredClone(event), 0);
    const once = (only) => {
      world.testRuns = [...(world.testRuns ?? []), only ? "some" : "all"];
      const { tests, errors = [] } = observe(files, world.testRuns.length, only);
      const results = Object.entries(tests ?? {}).map(([id, passes]) => {
        const [file, title = ""] = id.split(": ");
        return { file, name: title, status: passes ? "passed" : "failed" };
      });
      const isRed = errors.length > 0 || results.some(({ status }) => status === "failed");
      const verdict = isRed
        ? { status: "failed", diagnosis: diagnose("error: red", { root: "/" }) }
        : { status: "passed", covers: true };
      const found = errors.map((id) => ({ id, text: id }));
      return {
        result: { name, ms, ...verdict },
        tests: tests && { results, count: results.length },
        errors: found,
        covers: true,
      };
    };
    const runs = { check: { name }, whole: [once()], picked: [], own: new Set(state.active ? own : []) };
    for (let next = nextRerun(state, state.intent, runs); next; next = nextRerun(state, state.intent, runs)) {
      if (next === "whole") runs.whole.push(once());
      else runs.picked.push(once(next));
    }
    const { result } = judgeCheck(state, state.intent, runs);
    return { ...result, output: result.diagnosis?.error };
  };
}
const suite = (observe, more) => ({ task: { test: judged("test", (...args) => ({ tests: observe(...args) }), more) } });
const linter = (observe) => ({ task: { lint: judged("lint", (files) => ({ errors: observe(files) })) } });

/** `old` fails until a file `fixed` exists, and `sound` while a file says "breaks". */
const OLD = suite((files) => ({ "a: old": files.fixed === "yes", "a: sound": files.code !== "breaks" }));
const breaking = [write({ code: "breaks" }), write({ code: "works" })];
const TWO = checklist("One", "Two");

describe("old failures", () => {
  table({
    "--allow-red excuses a test by name, and charges a task that breaks another": {
      checks: OLD,
      settings: { allowRed: true, cycles: 0 },
      agent: { T1: breaking },
      outcome: { verdict: "INCOMPLETE", tasks: { T1: "done 2 checked" }, reason: /final gate has not passed/ },
      later: [
        {
          flags: { knownRed: true },
          outcome: { verdict: "COMPLETED", reason: /apart from 1 old failure\./, knownFailures: ["a: old"] },
        },
      ],
    },
    "one that starts to pass must keep passing": {
      plan: TWO,
      checks: OLD,
      settings: { knownRed: true },
      agent: { T1: write({ fixed: "yes" }), T2: [write({ fixed: "no" }), write({ fixed: "yes", code: "more" })] },
      outcome: { verdict: "COMPLETED", tasks: { T1: "done 1 checked", T2: "done 2 checked" }, knownFailures: [] },
    },
    "a fix in an attempt that failed does not end the excuse": {
      checks: OLD,
      settings: { knownRed: true },
      agent: { T1: [write({ fixed: "yes", code: "breaks" }), write({ fixed: "no", code: "works" })] },
      outcome: { verdict: "COMPLETED", tasks: { T1: "done 2 checked" }, knownFailures: ["a: old"] },
    },
    "a test in a file that did not load is old, unless the task wrote it": {
      plan: TWO,
      checks: suite(
        (files) =>
          files.loads ? { "a: old": false, "a: new": files.code !== "breaks" } : { a: false, "b: sound": true },
        { own: ["a: new"] },
      ),
      settings: { knownRed: true },
      agent: { T1: [write({ loads: "yes", code: "breaks" }), write({ code: "works" })] },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "work T2"], knownFailures: ["a: old"] },
    },
    "a second copy of a linter's old error is the task's": {
      checks: linter((files) => times(files.code === "breaks" ? 2 : 1, "unused x")),
      settings: { knownRed: true },
      agent: { T1: breaking },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1"], knownFailures: ["lint: 1 error"] },
    },
    "knownRed does not hide a program that is missing": {
      checks: { task: { test: () => ({ output: "sh: 1: mix: not found", code: 127 }) } },
      settings: { knownRed: true },
      outcome: { verdict: "WAITING", calls: [], reason: /needs mix/ },
    },
    "a plan that is all ticked learns what is old before its final gate": {
      plan: "- [x] [T1] One\n",
      checks: OLD,
      settings: { knownRed: true },
      outcome: { verdict: "COMPLETED", calls: [], knownFailures: ["a: old"] },
    },
  });
});

describe("flaky tests", () => {
  const runsOf = (wanted) => (world) => expect(world.testRuns.join(" ")).toBe(wanted);

  table({
    "six honest tasks take six calls, though a test fails at the baseline and one run in three": {
      plan: checklist(...times(6, "Task")),
      checks: suite((_, run) => ({ "a: flaky": run % 3 !== 1 })),
      outcome: { verdict: "COMPLETED", calls: times(6, /^work/), flaky: ["a: flaky"] },
    },
    "two that take turns to fail are both named": {
      checks: suite((_, run) => ({ "a: odd": run % 2 === 0, "a: even": run % 2 === 1 })),
      outcome: { verdict: "COMPLETED", calls: ["work T1"], flaky: ["a: even", "a: odd"] },
    },
    "a broken test is run again twice, and then charged": {
      checks: suite((files) => ({ "a: sound": files.code !== "breaks" })),
      settings: { retries: 0 },
      agent: { T1: breaking },
      // The last run is on the earlier tree, to place the blame.
      outcome: { tasks: { T1: "blocked 1" }, flaky: [], also: runsOf("all all all all all") },
    },
    "the task's own test gets no second chance": {
      checks: suite((_, run) => ({ "a: new": run !== 2 }), { own: ["a: new"] }),
      outcome: { tasks: { T1: "done 2 checked" }, flaky: [] },
    },
    "in a slow suite, a test that also fails alone costs no second run of the whole": {
      checks: suite((files) => ({ "a: sound": files.code !== "breaks" }), { ms: 600_000 }),
      agent: { T1: breaking },
      outcome: { tasks: { T1: "done 2 checked" }, also: runsOf("all all some some all all") },
    },
    "one that passes only alone is not flaky": {
      checks: suite((files, _, only) => ({ "a: sound": files.code !== "breaks" || !!only }), { ms: 600_000 }),
      agent: { T1: breaking },
      outcome: { tasks: { T1: "done 2 checked" }, flaky: [] },
    },
  });

  const OLD_TEST = 'test("adds", () => {\n  ok(1);\n});\n';
  test.for([
    [false, "a.test.js", "adds", OLD_TEST, `${OLD_TEST}\ntest("rounds", () => {\n  ok(2);\n});\n`],
    [true, "a.test.js", "cart > rounds", OLD_TEST, `${OLD_TEST}test("rounds", () => {});`],
    [true, "a.test.js", "adds", OLD_TEST, OLD_TEST.replace("1", "2")],
    [true, "a.test.js", "made at run time", undefined, OLD_TEST],
    [false, "b.test.js", "adds", OLD_TEST, OLD_TEST.replace("1", "2")],
    [true, "", "Shop.CartTests.Adds(a: 1)", "void Adds()\n{\n  Ok(1);\n}", "void Adds()\n{\n  Ok(2);\n}"],
  ])("own is %s for %s: %s", ([isOwn, file, name, before, after]) => {
    expect(isOwnTest({ file, name }, [{ path: "a.test.js", before, after }])).toBe(isOwn);
  });
});

table({
  "with no check, the verdict says that nothing was checked": {
    checks: {},
    outcome: { verdict: "COMPLETED", reason: /^(?!.*gate).*nothing was checked/ },
  },
});
