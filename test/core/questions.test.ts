// What the shell asks the core while it performs an effect. Each state is that of a scripted world, stopped at some point.
import { describe, expect, test } from "vitest";
import { apply } from "../../src/core/run/apply.ts";
import { ALL_WORK, NO_WORK, updateByproducts } from "../../src/core/run/byproducts.ts";
import { mayReusePass, recoveriesFor, stopsAtFailure } from "../../src/core/run/check-policy.ts";
import { pathsToCommit } from "../../src/core/run/commits.ts";
import { decide } from "../../src/core/run/decide.ts";
import { coverable, isCovered } from "../../src/core/run/evidence.ts";
import { initialState } from "../../src/core/run/initial.ts";
import { isExcused } from "../../src/core/run/known-failures.ts";
import { isReverted, leftInOtherClone, userPathsOf } from "../../src/core/run/persons-changes.ts";
import { taskOf } from "../../src/core/run/schedule.ts";
import { newChecks, selectChecks } from "../../src/core/run/select-checks.ts";
import { all, bad, checklist, crash, needs, phases, say, World } from "./scripted/table.ts";

/** The state before the first event that `isIt` picks, or at the end. `change` may add fields to each event. */
function stateOf(row, { before: isIt = () => false, change = () => {} } = {}) {
  const { events } = new World(row).run();
  const state = initialState();
  for (const event of events) {
    if (isIt(event)) break;
    apply(state, { ...event, ...change(event) }, 0);
  }
  return state;
}

const ofType =
  (wanted) =>
  ({ type }) =>
    type === wanted;
const two = checklist("One", "Two");

describe("which checks run", () => {
  const sources = {
    checks: ["task", "phase", "final"].map((tier) => ({ name: tier, tier })),
    ...{ quickMs: 0, setup: "up", teardown: "down", validation: [{ name: "validation" }], acceptance: ["a", "b"] },
    task: (id) => ({ verify: ["verify"], command: id === "T2" ? "generate" : undefined }),
    route: (id) => (id === "T2" ? { name: "ecto", verify: ["migrate"] } : undefined),
  };
  const ofT2 = ["ecto route", "Verify of T2", "command of T2"];

  test.for([
    [{ purpose: "setup" }, ["setup"]],
    [{ purpose: "teardown" }, ["teardown"]],
    [{ purpose: "before", tasks: ["T2"] }, ["Verify of T2"]],
    [{ purpose: "command", tasks: ["T2"] }, ["command of T2"]],
    [{ purpose: "baseline", tier: "final" }, ["task", "phase", "final", "validation"]],
    [{ purpose: "task", tier: "task", tasks: ["T1"] }, ["task", "validation", "Verify of T1"]],
    [{ purpose: "task", tier: "phase", tasks: ["T2"] }, ["task", "phase", "validation", ...ofT2]],
    [
      { purpose: "gate", tier: "final" },
      ["task", "phase", "final", "validation", "Verify of T1", "acceptance", "acceptance (2)"],
    ],
    [{ purpose: "blame", tier: "final", suspect: { check: "phase" } }, ["phase"]],
  ])("with T1 done and an agent on T2, %j runs %j", ([request, names]) => {
    const state = stateOf({ plan: two, agent: { T2: crash } });
    expect(selectChecks(state, sources, { tasks: [], ...request }).map(({ name }) => name)).toEqual(names);
  });

  test("a check that joins gets a name of its own, and one that is known does not join", () => {
    const check = (run, tier = "task") => ({ name: "test", run, tier });
    const found = [check("a"), check("a", "final"), check("b", "final")];
    expect(newChecks([check("a")], found).map(({ name }) => name)).toEqual(["test (final)", "test (final 2)"]);
  });
});

describe("when a check fails", () => {
  test.for([
    ["task", "agent-correctable", ["remedy", "fix"], true],
    ["gate", "transient", ["remedy", "fix", "rerun"], true],
    ["baseline", "agent-correctable", ["remedy"], false],
    ["before", "agent-correctable", [], false],
    ["before", "transient", ["rerun"], false],
    ["blame", "transient", [], true],
  ])(
    "for %s, with a failure that is %s, pawl tries %j; the round stops there: %s",
    ([purpose, blame, tries, stops]) => {
      const failed = { diagnosis: { class: blame } };
      expect([recoveriesFor({ purpose }, { fix: "mend" }, failed), stopsAtFailure({ purpose })]).toEqual([
        tries,
        stops,
      ]);
    },
  );

  test.for([
    ["task", "phase", true],
    ["baseline", "final", true],
    ["gate", "final", false],
    ["task", "final", false],
  ])("--allow-red excuses it for %s at the %s tier: %s", ([purpose, tier, excused]) => {
    const row = { checks: { task: { lint: needs("clean") } }, settings: { allowRed: true }, agent: { T1: crash } };
    expect(isExcused(stateOf(row), { purpose, tier }, { name: "lint" })).toBe(excused);
  });
});

test("a pass is reused at a gate, and not after an agent's work", () => {
  const state = stateOf({ agent: { T1: crash } });
  expect(["gate", "task", "baseline"].map((purpose) => mayReusePass(state, { purpose }))).toEqual([true, false, false]);
});

describe("what a passing check covers", () => {
  const isText = (path) => path.endsWith(".txt");
  const unchecked = { plan: phases(1, 2), checks: {}, agent: { "P2-T2": crash } };

  test.for([
    [{ purpose: "task", tasks: ["P2-T2"] }, ["P2-T2"]],
    [{ purpose: "gate", tier: "phase" }, ["P2-T1"]],
    [{ purpose: "gate", tier: "final" }, ["P1-T1", "P2-T1"]],
    [{ purpose: "baseline", tier: "final" }, []],
  ])("%j may cover %j", ([request, ids]) => {
    expect(coverable(stateOf(unchecked), { tasks: [], ...request }).map(({ task }) => task.id)).toEqual(ids);
  });

  test.for([
    [1, "task-done", ["a.txt", "b.rst"], true],
    [1, "task-done", ["b.rst"], false],
    [2, "task-done", ["a.txt", "b.rst"], false],
    [2, "task-done", ["a.txt"], true],
    [2, "run-ended", ["a.txt", "b.rst"], false],
  ])("in a batch of %i, before %s, a check of text covers %j: %s", ([batch, type, paths, covered]) => {
    const state = stateOf({ plan: two, settings: { batch } }, { before: ofType(type) });
    expect(isCovered(state, taskOf(state, "T1"), paths, isText)).toBe(covered);
  });
});

describe("whose a file is", () => {
  const FIELDS = {
    "run-started": { own: [".claude"] },
    "tree-read": { userPaths: ["mine.md", "discarded.md"] },
    "check-ended": { byproducts: ["coverage.out"] },
  };
  const dirty = () => stateOf({ agent: { T1: crash } }, { change: ({ type }) => FIELDS[type] });

  test.for([
    ["a check's new file is a byproduct", "added", "new.out", NO_WORK, ["old.out", "new.out"]],
    ["a check's edit to a file makes it none", "modified", "a.js", NO_WORK, undefined],
    ["one that is deleted is forgotten", "deleted", "old.out", NO_WORK, []],
    ["one that an agent edits is work", "modified", "old.out", ALL_WORK, []],
  ])("%s", ([, status, path, isWork, byproducts]) => {
    expect(updateByproducts(["old.out"], [{ path, status }], isWork)).toEqual(byproducts);
  });

  test("nothing lost: a commit leaves out byproducts, and withholds what held the user's work", () => {
    expect(pathsToCommit(dirty(), ["T1.txt", "coverage.out", "mine.md"])).toMatchObject({
      paths: ["T1.txt"],
      withheld: ["mine.md"],
    });
  });

  test("nothing lost: all that is uncommitted is the user's, but for what pawl alone changed", () => {
    const paths = userPathsOf(dirty(), {
      planPath: "plan.md",
      uncommitted: ["new.md", "mine.md", "pawls.txt", "both.txt", "coverage.out", ".claude/progress.md"],
      byPawl: ["pawls.txt", "both.txt", "mine.md"],
      edited: ["both.txt"],
      inHand: ["discarded.md"],
    });
    expect(paths).toEqual(["new.md", "mine.md", "both.txt", "discarded.md"]);
  });
});

describe("earned ticks: a tick does not outlive its work", () => {
  test.for([
    ["stands while one of its files is changed", "phase", "other", ["a"], false],
    ["goes when all its files are as they were", "phase", "other", ["c"], true],
    ["goes when its uncommitted work is reset away", "never", "{}", ["a"], true],
  ])("it %s", ([, commit, tree, remaining, reverted]) => {
    const state = stateOf({ settings: { commit } });
    expect(isReverted(state, taskOf(state, "T1"), tree, ["a", "b"], new Set(remaining))).toBe(reverted);
  });

  test.for([
    ["committed work", "phase", "head", ["T2"]],
    ["uncommitted work", "never", "head", ["T1", "T2"]],
    ["work that a person may have committed", "never", "moved", ["T2"]],
  ])("in a fresh clone, with %s and a held task", ([, commit, head, ids]) => {
    const agent = { T2: all(bad(), say("PAWL: RED tests first")), T3: crash };
    const state = stateOf({ plan: checklist("One", "Two", "Three"), settings: { commit }, agent });
    expect(leftInOtherClone(state, "other", { head })).toEqual(ids);
  });
});

test.for([
  ["attempt-started", 1, { mayStart: () => false }, /Paused/],
  ["jobs-started", 2, { mayStart: (task) => task === "T1" }, /Paused/],
  ["call-started", 1, { isSharedBudgetSpent: () => true }, /shares with other work/],
  ["jobs-started", 2, { isSharedBudgetSpent: () => true }, /shares with other work/],
])("bounded spend: the caller's limits end a run before %s", ([type, jobs, limits, reason]) => {
  const state = stateOf({ plan: checklist("[P] One", "[P] Two"), settings: { jobs } }, { before: ofType(type) });
  expect(decide(state).type).toBe(type);
  expect(decide(state, limits).conclusion).toMatchObject({
    verdict: "INCOMPLETE",
    reason: expect.stringMatching(reason),
  });
});
