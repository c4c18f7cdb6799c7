import fc from "fast-check";
import { expect, test } from "vitest";
import { recordOf, runOf } from "../../../src/core/proof/record.ts";
import { byId, testId } from "../../../src/core/proof/results.ts";

const result = fc.record(
  {
    file: fc.constantFrom("", "a.js", "__proto__"),
    name: fc.constantFrom("x", "y", "z"),
    status: fc.constantFrom("passed", "failed", "skipped"),
  },
  { noNullPrototype: true },
);
const run = fc.uniqueArray(result, { selector: testId }).map((results) => ({ results, count: results.length }));

test("a run is read back whole from its record and the accepted run", () => {
  const readsBack = fc.property(run, run, (accepted, next) => {
    const stored = JSON.parse(JSON.stringify(recordOf(next, accepted)));
    expect(byId(runOf(stored, accepted).results)).toEqual(byId(next.results));
  });
  fc.assert(readsBack, { seed: 1 });
});

test("the record of a large suite holds only the test that was added", () => {
  const results = Array.from({ length: 5_000 }, (_, index) => ({ file: "a.js", name: `t${index}`, status: "passed" }));
  const record = recordOf({ results, count: 5_000 }, { results: results.slice(1), count: 4_999 });
  expect(JSON.stringify(record)).toBe('{"count":5000,"passed":{"a.js":["t0"]}}');
});
