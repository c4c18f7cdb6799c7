import { expect, test } from "vitest";
import { narrate } from "../../src/ledger/narrate.ts";

// Work that was set aside for another plan comes back `proven` by its earlier tests, with no proof of its own.
test.each([
  ["a Verify that was red", { red: true }, true],
  ["a Verify that was green", { red: false }, false],
  ["no Verify", undefined, false],
])("a proven task with %s credits the Verify only if that failed before", (_, before, isCredited) => {
  const state = { tasks: new Map([["T1", { id: "T1", before }]]) };
  const said = narrate(state, { type: "task-done", task: "T1", evidence: "proven", excused: [] });
  expect(said).toBe(`T1 done (proven)${isCredited ? "\nProven by its Verify, which failed before the work" : ""}`);
});
