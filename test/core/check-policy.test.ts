import { describe, expect, test } from "vitest";
import { initialState } from "../../src/core/run/initial.ts";
import { selectChecks } from "../../src/core/run/select-checks.ts";
import { table } from "./scripted/table.ts";

/** Red on these of its runs. The first is the baseline. */
function redOn(...runs) {
  let count = 0;
  return () => (runs.includes(++count) ? "error: it is red" : undefined);
}

describe("right blame: at a gate", () => {
  table({
    "two checks that each fail once are both flaky": {
      checks: { final: { a: redOn(2), b: redOn(2) } },
      outcome: { verdict: "COMPLETED", calls: ["work T1"], repairs: [], flaky: ["a", "b"] },
    },
    "a check that fails twice is repaired, though another failed between": {
      checks: { final: { a: redOn(2, 4), b: redOn(2) } },
      outcome: { verdict: "COMPLETED", repairs: [/the check a fails/] },
    },
  });
});

test.for([
  [9_000, false, "task", ["format", "test"]],
  [9_000, true, "task", ["format", "test"]],
  [9_000, false, "phase", ["format", "test"]],
  [11_000, false, "task", ["format"]],
  [11_000, true, "task", ["format", "affected"]],
  [11_000, true, "phase", ["format", "affected"]],
  [11_000, false, "final", ["format", "affected", "test"]],
])("with a suite of %i ms and tests at once: %s, the %s tier runs %j", ([ms, testsAtOnce, tier, expected]) => {
  const state = initialState();
  state.checks.firstMs.set("test", ms);
  const checks = [
    { name: "format", tier: "task" },
    { name: "affected", tier: "phase", partOfSuite: true },
    { name: "test", tier: "final", suite: true },
  ];
  const route = () => ({ name: "ecto", verify: [], testsAtOnce });
  const sources = { checks, quickMs: 10_000, validation: [], acceptance: [], task: () => undefined, route };
  expect(selectChecks(state, sources, { purpose: "task", tier, tasks: ["T1"] }).map(({ name }) => name)).toEqual(
    expected,
  );
});
