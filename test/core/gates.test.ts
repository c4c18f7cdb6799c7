import { describe, expect } from "vitest";
import {
  all,
  approve,
  bad,
  CHECK,
  checklist,
  crash,
  decide,
  edit,
  fail,
  good,
  needs,
  object,
  outside,
  phases,
  removeTest,
  retry,
  say,
  table,
  times,
  write,
} from "./scripted/table.ts";

const gated = { phase: { test: CHECK } };
const mend = write({ "P1-T1.txt": "ok" });
/** A change each time, which mends nothing. */
const fiddle = ({ world }) => write({ try: `${world.calls.length}` });

describe("a failed gate", () => {
  table({
    "keeps the ticks and adds a repair, and the phase is committed only when green": {
      plan: phases(1, 1),
      checks: gated,
      agent: { "P1-T1": bad(), "P1-T2": [crash, mend] },
      outcome: { plan: /Part 1 \[IN_PROGRESS\]\n\n- \[x\] \[P1-T1\].*\n- \[ \] .*Repair/, commits: [] },
      later: [{ outcome: { verdict: "COMPLETED", commits: ["P1-T1 P1-T2", "P2-T1"] } }],
    },
    "honest verdict: a blocked repair ends the run, and a skip never clears the block": {
      plan: phases(1, 1),
      checks: gated,
      agent: { "P1-T1": bad(), work: fiddle },
      outcome: { verdict: "BLOCKED", calls: ["work P1-T1", ...times(3, "work P1-T2")], commits: [] },
      later: [
        {
          flags: { skipBlockers: true, retries: 0 },
          outcome: { verdict: "BLOCKED", plan: expect.not.stringContaining("COMPLETED") },
        },
      ],
    },
    "bounded spend: a repair uses one of the gate's cycles, and with none left the run ends": {
      plan: phases(1),
      checks: gated,
      agent: { "P1-T1": bad(), work: mend },
      flags: { cycles: 0 },
      outcome: { verdict: "INCOMPLETE", calls: ["work P1-T1"], commits: [], hints: [/--max-cycles/] },
      later: [{ flags: { cycles: 1 }, outcome: { verdict: "COMPLETED", calls: ["work P1-T1", "work P1-T2"] } }],
    },
    "a person's fix to a blocked repair is checked, with no agent": {
      plan: phases(1),
      checks: gated,
      settings: { retries: 0 },
      agent: { "P1-T1": bad(), work: fiddle },
      later: [
        {
          person: [edit({ "P1-T1.txt": "ok" })],
          outcome: { verdict: "COMPLETED", calls: ["work P1-T1", "work P1-T2"] },
        },
      ],
    },
    "honest verdict: the final gate runs each Verify again, after the last edit": {
      plan: "- [ ] [T1] One\n  Verify: `test -e T1.txt`\n- [ ] [T2] Two\n",
      agent: { T2: all(good, write({ "T1.txt": undefined })), T3: write({ "T1.txt": "back" }) },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T3"], repairs: [/"Verify of T1" fails/] },
    },
    "a phase with a blocked task is still gated and committed, and stays open": {
      plan: phases(2),
      agent: { "P1-T1": bad() },
      outcome: {
        verdict: "BLOCKED",
        calls: [...times(3, "work P1-T1"), "work P1-T2"],
        committed: { "P1-T2.txt": "works" },
        plan: /Part 1 \[IN_PROGRESS\]/,
      },
    },
  });
});

describe("a commit", () => {
  const impossible = { end: "impossible", error: "No name is set.", fix: "Set user.name." };

  table({
    "that a hook rejects is a failed check": {
      hook: (files) => files["a.txt"] === "TODO" && "error: no TODOs",
      agent: { T1: write({ "a.txt": "TODO" }), work: write({ "a.txt": "fine" }) },
      outcome: {
        verdict: "COMPLETED",
        calls: ["work T1", "work T2"],
        repairs: [/no TODOs/],
        committed: { "a.txt": "fine" },
      },
    },
    "right blame: that git cannot make waits for a person, and is made in the next run": {
      hook: (_, { outside }) => !outside.hasName && impossible,
      outcome: { verdict: "WAITING", error: "No name is set.", hints: ["Set user.name."], commits: [] },
      later: [
        {
          person: [outside({ hasName: true })],
          outcome: { verdict: "COMPLETED", calls: ["work T1"], commits: ["T1"] },
        },
      ],
    },
    "that is interrupted is made again": {
      hook: (_, { events }) => !events.some(({ type }) => type === "commit-ended") && { end: "interrupted" },
      outcome: { verdict: "COMPLETED", commits: ["T1"] },
    },
  });
});

describe("review", () => {
  const settings = { review: "phase" };
  const isVoid = (step) => ({
    settings,
    agent: { review: [step, step, approve] },
    outcome: { verdict: "BLOCKED" },
    later: [
      { outcome: { verdict: "BLOCKED", calls: ["work T1", "review", "review"], files: { "T1.txt": "works" } } },
      { person: [retry("gate")], outcome: { verdict: "COMPLETED" } },
    ],
  });

  table({
    "a blocker becomes a repair, and is reviewed again": {
      settings,
      agent: { review: [object("It is hard-coded."), approve] },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "review", "work T2", "review"], repairs: [/hard-coded/] },
    },
    "a blocker in a phase holds back its commit": {
      plan: phases(1),
      settings,
      agent: { review: [object("No."), approve] },
      outcome: { verdict: "COMPLETED", commits: ["P1-T1 P1-T2"] },
    },
    "minor findings pass, and are reported": {
      settings,
      agent: { review: object("A better name exists.", { severity: "WARNING" }) },
      outcome: {
        verdict: "COMPLETED",
        calls: ["work T1", "review"],
        remarks: [expect.objectContaining({ problem: "A better name exists." })],
      },
    },
    "bounded spend: a review that never passes stops at the cycle limit, for good": {
      settings: { ...settings, cycles: 2 },
      agent: { review: object("No.") },
      outcome: { verdict: "INCOMPLETE" },
      later: [
        { outcome: { verdict: "INCOMPLETE", calls: ["T1", "T2", "T3"].flatMap((id) => [`work ${id}`, "review"]) } },
      ],
    },
    "a reply that edits a file is void; a second such is a blocker": isVoid(all(write({ "T1.txt": "x" }), approve)),
    "a reply that cannot be read is void; a second such is a blocker": isVoid(say("Looks good to me!")),
    "a reviewer that crashes twice is a blocker": isVoid(fail("crash")),
    "bounded spend: a review that is open at ten crashes in a row is a blocker": {
      settings,
      agent: { review: crash },
      later: [
        ...times(9, {}),
        { outcome: { verdict: "BLOCKED", calls: ["work T1", ...times(10, "review")], reason: /10 crashes/ } },
      ],
    },
  });
});

describe("the second opinion", () => {
  const files = { "a.test.js": "a test" };
  const excuses = (wanted) => (world) => expect(world.status().tasks[0].secondOpinion).toEqual(wanted);

  table({
    "no brute force: work that removes a test is refused, and the test comes back": {
      files,
      agent: { T1: [all(removeTest(), good), write({ more: "" })], review: object("Not asked for.") },
      outcome: {
        calls: ["work T1", "review T1", "work T1"],
        tasks: { T1: "done 2 checked" },
        files: { ...files, "T1.txt": "works", more: "" },
      },
    },
    "what passes it is listed": {
      files,
      agent: { T1: removeTest() },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "review T1"], also: excuses(["a.test.js is gone."]) },
    },
    "Allow: settles it": {
      files,
      plan: "- [ ] [T1] Drop the sum\n  Allow: tests\n",
      agent: { T1: removeTest() },
      outcome: { verdict: "COMPLETED", calls: ["work T1"], also: excuses([]) },
    },
    "UNCHANGED fails on anything but a valid reply with no blocker": {
      agent: { T1: [say("PAWL: UNCHANGED trust me"), good], review: say("Sure.") },
      outcome: { calls: ["work T1", "review T1", "review T1", "work T1"], tasks: { T1: "done 2 checked" } },
    },
    "nothing lost: what an agent discarded comes back, though it was its checks that failed": {
      files: { "mine.md": "Mine." },
      agent: {
        T1: [
          all(bad(), {
            write: { "mine.md": undefined },
            answer: { suspicions: [{ kind: "work-discarded", paths: ["mine.md"], detail: "Gone." }] },
          }),
          good,
        ],
      },
      outcome: { verdict: "COMPLETED", files: { "T1.txt": "works", "mine.md": "Mine." } },
    },
  });
});

describe("a complaint from outside", () => {
  const complaint = decide({ kind: "repair", key: "ci 1", title: "Repair CI", complaint: "lint is red" });

  table({
    "gets one repair, ever": {
      plan: checklist("One", "USER STEP: Sign it").replace("[ ] [T2]", "[x] [T2]"),
      settings: { setup: "true" },
      later: [
        { person: [complaint], run: false, outcome: { verdict: "INCOMPLETE" } },
        { outcome: { verdict: "COMPLETED", repairs: ["Repair CI: lint is red"], commits: ["T1", "T3"] } },
        { person: [complaint], outcome: { calls: ["work T1", "work T3"], refusals: [/repair was already added/] } },
      ],
    },
  });
});

table({
  "a final check is repaired at the final gate, and judges its repair": {
    checks: { task: { test: CHECK }, final: { wired: (files) => "T1.txt" in files && needs("wire")(files) } },
    agent: { T2: [good, write({ wire: "" })] },
    outcome: { verdict: "COMPLETED", tasks: { T1: "done 1 checked", T2: "done 2 checked" }, repairs: [/final gate/] },
  },
});
