// Suites that are less than ideal: slow enough to wait for a gate, red from the start, or silent about their files.
import { expect, test } from "vitest";
import { askTests, runsTests } from "../../src/core/proof/questions.ts";
import { roleOf } from "../../src/core/proof/test-files.ts";

const CHANGE = { sources: ["s"], tests: [{ path: "a", isNew: false }], functions: [], isParsed: true };

/** `passing(variant)` says of each test whether it passes, and `before` whether it did. */
function ask({ before, passing, file = "a", hasRun = false, change }) {
  const trialOf = (tests) => {
    const results = Object.entries(tests).map(([name, passes]) => ({
      file,
      name,
      status: passes ? "passed" : "failed",
    }));
    return {
      status: Object.values(tests).every(Boolean) ? "passed" : "failed",
      tests: { results, count: results.length },
    };
  };
  const run = async (variant) => trialOf(passing(variant));
  const now = hasRun ? trialOf(passing({})) : undefined;
  const suite = { name: "test", now, before: { isGreen: true, tests: trialOf(before).tests }, run };
  return askTests({ ...CHANGE, ...change }, [suite], { hasTime: () => true });
}

test.for([
  [
    "an old failure in a waiting suite does not stop a proof",
    {
      before: { red: false, old: true },
      passing: ({ oldTests, source }) => ({ red: false, old: true, ...(!oldTests && { added: !source }) }),
    },
    { tests: ["a: added"], holding: ["a"] },
  ],
  [
    "nor hide a weakened test",
    { before: { red: false, old: true }, passing: ({ oldTests }) => ({ red: false, old: !oldTests }) },
    { broken: [{ name: "old" }] },
  ],
  [
    "a new failure there proves nothing, and hides none either",
    {
      before: { old: true },
      passing: ({ oldTests, source }) => (oldTests ? { old: false } : { old: !source, added: false }),
    },
    { tests: [], unproven: "red", broken: [{ name: "old" }] },
  ],
  [
    "a test of a new module proves it, though the report names no files",
    {
      before: { old: true },
      passing: ({ oldTests, source }) =>
        source === "old" ? { "": false } : { old: true, ...(!oldTests && { added: !source }) },
      file: "",
      hasRun: true,
      change: { needsNewNames: true },
    },
    { tests: ["added"] },
  ],
])("%s", async ([, given, expected]) => {
  expect(await ask(given)).toMatchObject(expected);
});

test.for([
  { name: "ci", run: "make check" },
  { name: "unit", run: "./ci.sh" },
  { name: "all", run: "python runtests.py" },
  { name: "test", run: "pytest --no-migrations" },
  { name: "services/deploy:test", run: "npm test", profile: "node", suite: true },
])("$name: $run is asked the two questions", (check) => {
  expect(runsTests(check, false)).toBe(true);
});

test.for([
  ["source", "core/src/main/java/mock/TypeSpec.java src/main/kotlin/LabTest.kt src/app/app.config.ts src/db.config.js"],
  ["test", "src/test/resources/src/main/java/A.java src/main/window.test.ts"],
  ["tooling", "src/vite.config.ts src/web/tailwind.config.js"],
])("by its place, %s: %s", ([role, paths]) => {
  expect(paths.split(" ").filter((path) => roleOf(path) !== role)).toEqual([]);
});
