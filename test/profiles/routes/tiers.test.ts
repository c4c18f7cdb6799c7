import { expect, test } from "vitest";
import { detectChecks } from "../../../src/profiles/detect.ts";
import { routeTask } from "../../../src/profiles/routes/route.ts";
import { selectChecks } from "../../../src/runner/checks/select-checks.ts";
import { gitRepo } from "../../support/scratch.ts";
import { STACKS } from "../projects.ts";
import { task } from "./tasks.ts";

// The suite's time is given, because a run with one that really is slow would take half a minute.
test.for([
  ["direct", 9_000, "task", ["test"]],
  ["ecto", 9_000, "task", ["test"]],
  ["direct", 9_000, "phase", ["test"]],
  ["direct", 11_000, "task", []],
  ["ecto", 11_000, "task", ["affected tests"]],
  ["ecto", 11_000, "phase", ["affected tests"]],
  ["direct", 11_000, "final", ["affected tests", "test"]],
])("a task tagged %s, with a suite of %i ms, is tested at the %s tier by %j", async ([tag, ms, tier, expected]) => {
  const { root, env } = gitRepo(STACKS.elixir.files);
  const session = {
    checks: await detectChecks(root, env),
    settings: {},
    state: { checks: { firstMs: new Map([["test", ms]]) }, tasks: new Map() },
    own: { task: () => task("Do it", { tags: [tag] }), document: { plan: { validation: [], acceptance: [] } } },
    routeOf: (written) => routeTask(written, { root, routes: {} }),
  };
  const names = selectChecks(session, { purpose: "task", tier, tasks: ["T1"] }).map(({ name }) => name);
  expect(names).toEqual(["format", "compile", ...expected]);
});
