import { expect, test } from "vitest";
import { SANDBOX_REFUSAL } from "../../src/core/failure.ts";
import { resultOfFailure } from "../../src/core/proof/outcome.ts";

test.each([
  [SANDBOX_REFUSAL, ["The cause.", "The fix."]],
  ["assertion", []],
])("`pawl prove` gives the path and the setting only for a refused write: %s", (kind, notes) => {
  const diagnosis = { kind, error: "The error.", cause: "The cause.", next: "The fix." };
  expect(resultOfFailure("base", { name: "test", diagnosis, log: "log" })).toMatchObject({
    verdict: "FAILED",
    failed: { check: "test", error: "The error.", log: "log" },
    notes,
  });
});
