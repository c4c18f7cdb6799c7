import { expect, test } from "vitest";
import { userPathsOf } from "../../src/core/run/persons-changes.ts";
import { all, bad, CHECK, edit, editPlan, good, needs, outside, phases, say, script, table } from "./scripted/table.ts";
import { treeOf } from "./scripted/trees.ts";

const THREE_CALLS = ["work T1", "work T1", "work T1"];
const blocked = { agent: { T1: bad() }, outcome: { verdict: "BLOCKED", calls: THREE_CALLS } };
const story = (title) => JSON.stringify({ userStories: [{ id: "US-001", title, passes: false, priority: 1 }] });

/** The checks of this purpose find `a.txt` changed under them, that many times. */
function editedUnder(purpose, times) {
  let left = times;
  return {
    check: (_, intent, usual) => ({
      ...usual(),
      edited: intent.purpose === purpose && left-- > 0 ? ["a.txt"] : undefined,
    }),
  };
}
const runsOf = (world, purpose) => world.events.filter((event) => event.purpose === purpose).length;

/** A person edits some other file after a block, and the task's check then says this. */
const rechecked = (error, isRetried) => ({
  checks: { task: { test: (files, world) => (world.outside.withWork ? error : CHECK(files)) } },
  agent: { T1: bad("no comma") },
  outcome: blocked.outcome,
  later: [
    {
      person: [edit({ "other.txt": "new" }), outside({ withWork: {} })],
      outcome: { also: (world) => expect(world.calls.length > 3).toBe(isRetried) },
    },
  ],
});

/** T1 stays blocked after such an edit. `withWork` is the present files with its work in them. */
const unaltered = ({ check = CHECK, withWork, ...rest }) => ({
  checks: { task: { test: check } },
  agent: { T1: bad() },
  ...rest,
  outcome: { verdict: "BLOCKED" },
  later: [
    {
      person: [edit({ "other.txt": "new" }), outside({ withWork: { T1: treeOf(withWork) } })],
      outcome: {
        verdict: "BLOCKED",
        also: (world) => expect(world.calls.filter((call) => call === "work T1").length).toBe(3),
      },
    },
  ],
});

table({
  "a blocked task whose error is the same gets no call": rechecked("error: BROKEN: no comma", false),
  "one whose error is different gets new attempts": rechecked("error: no semicolon", true),
  "bounded spend: a database that is down is no different error": rechecked(
    "connect ECONNREFUSED 127.0.0.1:5432",
    false,
  ),
  "bounded spend: the error of work that no check had seen is no different error": unaltered({
    agent: { T1: [bad("no comma"), bad("no colon"), all(bad("other"), say("PAWL: BLOCKED I cannot go on"))] },
    withWork: { "T1.txt": "BROKEN: other", "other.txt": "new" },
  }),
  "bounded spend: an error that a later task altered is not the person's doing": unaltered({
    plan: "- [ ] [T1] Write it\n- [ ] [T2] Write another\n",
    check: (files) => CHECK(files) && ("T2.txt" in files ? "error: later" : "error: earlier"),
    withWork: { "T1.txt": "BROKEN: it is wrong", "T2.txt": "done", "other.txt": "new" },
  }),
  "bounded spend: a change that only needs a later task's work is no different error": unaltered({
    plan: "- [ ] [T1] Write it\n- [ ] [T2] Write another\n",
    check: (files) => ("other.txt" in files && needs("T2.txt")(files)) || CHECK(files),
    withWork: { "T1.txt": "BROKEN: it is wrong", "T2.txt": "done", "other.txt": "new" },
  }),
  "a change that alters the error with and without a later task's work gets new attempts": {
    plan: "- [ ] [T1] Write it\n- [ ] [T2] Write another\n",
    checks: { task: { test: (files) => !("other.txt" in files) && CHECK(files) } },
    agent: { T1: bad() },
    outcome: { verdict: "BLOCKED" },
    later: [{ person: [edit({ "other.txt": "new" }), outside({ withWork: {} })], outcome: { verdict: "COMPLETED" } }],
  },
  "a blocked repair is rechecked by its gate's check, and not by one that only its own work broke": {
    plan: phases(1),
    checks: { task: { test: CHECK }, phase: { wired: (files) => "P1-T1.txt" in files && needs("wire")(files) } },
    agent: { "P1-T2": bad() },
    outcome: { verdict: "BLOCKED" },
    later: [
      {
        person: [
          edit({ "other.txt": "new" }),
          outside({ withWork: { "P1-T2": treeOf({ "a.txt": "BROKEN: it is wrong" }) } }),
        ],
        outcome: { verdict: "BLOCKED", tasks: { "P1-T1": "done 1 checked", "P1-T2": "blocked 3" } },
      },
    ],
  },
  "to correct a blocked task's Verify is to act on it": {
    plan: "- [ ] [T1] Write it\n  Verify: `wrong`\n",
    commands: {
      wrong: () => "error: no such test",
      right: (files) => (files["T1.txt"] ? undefined : "error: not yet"),
    },
    outcome: blocked.outcome,
    later: [
      { person: [editPlan((text) => text.replace("wrong", "right"))], outcome: { tasks: { T1: "done 4 proven" } } },
    ],
  },
  "an edit to another task leaves a block as it is": {
    ...blocked,
    later: [
      { person: [editPlan((text) => `${text}- [ ] [T2] More\n`)], outcome: { calls: [...THREE_CALLS, "work T2"] } },
    ],
  },
  "another story under an old id is a new task": {
    path: "prd.json",
    plan: story("Export the orders"),
    agent: { "US-001": bad() },
    outcome: { verdict: "BLOCKED" },
    later: [
      {
        person: [editPlan(() => story("Reset a password")), script({ "US-001": good })],
        outcome: { verdict: "COMPLETED", tasks: { "US-001": "done 1 checked" } },
      },
    ],
  },
  "checks run again when a file changes under them, and only once": {
    effects: editedUnder("task", 99),
    outcome: { verdict: "COMPLETED", calls: ["work T1"], also: (world) => expect(runsOf(world, "task")).toBe(2) },
  },
  "what a hook edits as it commits is checked before the next task": {
    plan: "- [ ] [T1] One\n- [ ] [T2] Two\n",
    effects: {
      commit: (world, _, usual) => ({ ...usual(), edited: world.calls.length === 1 ? ["T1.txt"] : undefined }),
    },
    outcome: {
      verdict: "COMPLETED",
      calls: ["work T1", "work T2"],
      also: (world) => expect(runsOf(world, "baseline")).toBe(2),
    },
  },
  "a hook that edits and refuses for ever gets a few tries, and then a repair": {
    settings: { cycles: 1 },
    hook: () => "error: refused",
    effects: { commit: (_, __, usual) => ({ ...usual(), edited: ["T1.txt"] }) },
    outcome: { verdict: "INCOMPLETE", also: (world) => expect(world.calls.length).toBe(2) },
  },
});

test("work that a commit left out is the user's only once they edit it", () => {
  const files = { byproducts: [], userPaths: [], own: [], leftOut: [{ path: "sub/a" }, { path: "sub/b" }] };
  const facts = { planPath: "plan.md", uncommitted: ["sub/a", "sub/b"], byPawl: [], edited: ["sub/b"], inHand: [] };
  expect(userPathsOf({ files }, facts)).toEqual(["sub/b"]);
});
