import { describe, expect } from "vitest";
import { all, bad, checklist, crash, fail, good, idle, retry, say, table, times, write } from "./scripted/table.ts";

const two = checklist("One", "Two");
const retried = { verdict: "COMPLETED", calls: times(2, "work T1"), tasks: { T1: "done 2 checked" } };

describe("a charged failure", () => {
  table({
    "is a red check, and the task is retried": { agent: { T1: [bad(), good] }, outcome: retried },
    "is an agent that crashes": { agent: { T1: [fail("crash"), good] }, outcome: retried },
    "is an agent that stalls": { agent: { T1: [fail("stall"), good] }, outcome: retried },
    "is an agent that times out": { agent: { T1: [fail("out-of-time"), good] }, outcome: retried },
  });
});

describe("a second failure", () => {
  const split = ["work T1", "work T1", "split T1", "work T1a", "work T1b"];
  const tooBig = (kind) => ({
    agent: { T1: fail(kind) },
    outcome: {
      verdict: "COMPLETED",
      calls: split,
      plan: /\[x\].*Write it.*\n.*\[x\].*First half.*\n.*\[x\].*Second half/,
    },
  });

  table({
    "with the same error goes back to the last good tree, and on to the next agent": {
      settings: { agents: ["agent", "other"] },
      agent: { T1: [all(write({ junk: "" }), bad("comma at a.js:3:1")), bad("comma at a.js:9:4"), good] },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "other work T1"], files: { "T1.txt": "works" } },
    },
    "with a new error goes on from the partial work": {
      agent: { T1: [all(write({ part: "" }), bad("apples")), bad("pears"), good] },
      outcome: { verdict: "COMPLETED", files: { "T1.txt": "works", part: "" } },
    },
    "starts over when two errors alternate": {
      settings: { retries: 3 },
      agent: { T1: [all(write({ part: "" }), bad("apples")), bad("pears"), bad("apples"), good] },
      outcome: { verdict: "COMPLETED", calls: times(4, "work T1"), files: { "T1.txt": "works" } },
    },
    "out of context splits the task": tooBig("out-of-context"),
    "out of time splits the task": tooBig("out-of-time"),
    "out of turns splits the task": tooBig("out-of-turns"),
    "bounded spend: the parts of a split task are not split again": {
      settings: { blockers: 1 },
      agent: { work: fail("out-of-context") },
      outcome: { verdict: "BLOCKED", calls: ["work T1", "work T1", "split T1", ...times(3, "work T1a")] },
    },
    "bounded spend: two splits that come to nothing block the task": {
      agent: { T1: fail("out-of-time"), split: [say("No."), fail("crash")] },
      outcome: { calls: ["work T1", "work T1", "split T1", "split T1"], blocks: { T1: /two tries to split it/ } },
    },
  });
});

describe("when attempts run out", () => {
  table({
    "the work goes to a ref, other tasks go on, and those that depend on it wait": {
      plan: `${two}- [ ] [T3] Three\n  Depends: T1\n`,
      agent: { T1: bad() },
      outcome: {
        verdict: "BLOCKED",
        calls: [...times(3, "work T1"), "work T2"],
        tasks: { T1: "blocked 3", T2: "done 1 checked", T3: "pending 0" },
        files: { "T2.txt": "works" },
        refs: { "shelved/T1": { "T1.txt": /BROKEN/ } },
      },
    },
    "bounded spend: an agent that always fails costs three calls, however often the command is repeated": {
      agent: { T1: bad() },
      outcome: { verdict: "BLOCKED" },
      later: [{ outcome: { verdict: "BLOCKED" } }, { outcome: { verdict: "BLOCKED", calls: times(3, "work T1") } }],
    },
    "bounded spend: a kill between attempts grants no more of them": {
      agent: { T1: [bad(), crash, bad(), crash, bad()] },
      later: [{}, { outcome: { verdict: "BLOCKED", tasks: { T1: "blocked 3" }, calls: times(5, "work T1") } }],
    },
    "no task starts at --max-blockers": {
      plan: checklist("One", "Two", "Three"),
      settings: { blockers: 2, retries: 0 },
      agent: { work: bad() },
      outcome: { verdict: "BLOCKED", calls: ["work T1", "work T2"], hints: [/higher --max-blockers/, /final checks/] },
    },
  });
});

describe("signals", () => {
  const red = all(bad(), say("PAWL: RED tests first"));
  const steps = Array.from({ length: 17 }, (_, n) => `T${n + 1}`);

  table({
    "BLOCKED blocks at once, until a person answers": {
      plan: two,
      agent: { T1: [say("PAWL: BLOCKED Which port?"), good] },
      outcome: { verdict: "BLOCKED", calls: ["work T1", "work T2"], blocks: { T1: "Which port?" } },
      later: [
        { person: [retry("T1", "81")], outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T1"] } },
      ],
    },
    "BLOCKED with no reason says so": {
      agent: { T1: say("PAWL: BLOCKED") },
      outcome: { blocks: { T1: "No reason was given." } },
    },
    "NEEDS waits for the other task, at no charge, once": {
      plan: two,
      agent: { T1: [say("PAWL: NEEDS T2"), say("PAWL: NEEDS T2"), good] },
      outcome: {
        calls: ["work T1", "work T2", "work T1", "work T1"],
        tasks: { T1: "done 2 checked", T2: "done 1 checked" },
      },
    },
    "NEEDS finds an id in brackets": {
      plan: two,
      agent: { T1: [say("PAWL: NEEDS [T2], for its table"), good] },
      outcome: { calls: ["work T1", "work T2", "work T1"], tasks: { T1: "done 1 checked", T2: "done 1 checked" } },
    },
    "NEEDS is charged when the other task waits for this one": {
      plan: `${two}  Depends: T1\n`,
      agent: { T1: [say("PAWL: NEEDS T2"), good] },
      outcome: { calls: ["work T1", "work T1", "work T2"], tasks: { T1: "done 2 checked", T2: "done 1 checked" } },
    },
    "RED holds a task, neither ticked nor committed, until the checks are green": {
      plan: two,
      agent: { T1: red, T2: [crash, write({ "T1.txt": "ok" })] },
      outcome: { tasks: { T1: "held 1", T2: "pending 0" }, plan: two, commits: [] },
      later: [{ outcome: { tasks: { T1: "done 1 checked", T2: "done 1 checked" }, commits: ["T1 T2"] } }],
    },
    "RED on the last task is followed by a repair": {
      agent: { T1: red, work: write({ "T1.txt": "ok" }) },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2"], ticks: ["T1", "T2"] },
    },
    "RED lasts 15 tasks at most, and then a repair follows": {
      plan: checklist(...steps),
      agent: { ...Object.fromEntries(steps.map((id) => [id, red])), work: say("PAWL: BLOCKED It is too tangled.") },
      outcome: {
        verdict: "BLOCKED",
        calls: [...steps.slice(0, 15).map((id) => `work ${id}`), "work T18"],
        repairs: [/^Make the checks green again/],
        commits: [],
      },
    },
    "an agent's word that the whole plan is done ends nothing": {
      plan: checklist("One", "Two", "Three"),
      agent: { work: all(good, say("All tasks are complete.\nPAWL: DONE the whole plan")) },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T3"] },
    },
    "a missed contract gets one reminder, and a second miss is a blocker": {
      plan: two,
      agent: { T1: say("All done!\nPAWL: DONE"), T2: [idle, good] },
      outcome: {
        verdict: "BLOCKED",
        calls: ["work T1", "work T1", "work T2", "work T2"],
        tasks: { T1: "blocked 1", T2: "done 1 checked" },
        also: (world) => expect(world.last("contract-missed").missing).toMatch(/No file has changed/),
      },
    },
  });
});
