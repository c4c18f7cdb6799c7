import { describe, expect } from "vitest";
import {
  all,
  bad,
  Crash,
  checklist,
  crash,
  edit,
  editPlan,
  good,
  idle,
  interrupt,
  needs,
  phases,
  removeTest,
  say,
  table,
  times,
  write,
} from "./scripted/table.ts";

const two = checklist("One", "Two");
const bothDone = { T1: "done 1 checked", T2: "done 1 checked" };
const half = write({ half: "" });
const replace = (text, by) => editPlan((plan) => plan.replace(text, by));

describe("an interruption", () => {
  const resumes = (end) => ({
    plan: two,
    agent: { T2: [all(half, { session: "first" }, end), good] },
    outcome: { verdict: "INTERRUPTED" },
    later: [
      {
        outcome: {
          tasks: bothDone,
          calls: ["work T1", "work T2", "work T2"],
          committed: { half: "", "T1.txt": "works", "T2.txt": "works" },
          also: (world) => expect(world.last("call-started").session).toBe("first"),
        },
      },
    ],
  });
  const killedIn = (effect) => ({
    effects: {
      [effect](world, _, usual) {
        if (!world.last("abandoned") && world.calls.length > 0) throw new Crash();
        return usual();
      },
    },
    outcome: { verdict: "INTERRUPTED" },
    later: [{ outcome: { verdict: "COMPLETED", calls: ["work T1"], ticks: ["T1"], commits: ["T1"] } }],
  });

  table({
    "by a signal is not charged, and resumes the session on the partial work": resumes(interrupt),
    "by a kill is not charged, and resumes the session on the partial work": resumes(crash),
    "kill anywhere: in a check, the agent is not called again": killedIn("check"),
    "kill anywhere: before the tick is written, an empty box is no untick": killedIn("plan-edit"),
    "kill anywhere: in a commit, it is made in the next run": killedIn("commit"),
    "bounded spend: a task that is open at ten crashes in a row is blocked": {
      agent: { T1: crash },
      later: [
        ...times(9, {}),
        { outcome: { verdict: "BLOCKED", calls: times(10, "work T1"), tasks: { T1: "blocked 0" } } },
      ],
    },
    "right blame: ten interruptions block nothing": {
      agent: { T1: [...times(10, interrupt), good] },
      later: [...times(9, {}), { outcome: { verdict: "COMPLETED", tasks: { T1: "done 1 checked" } } }],
    },
  });
});

describe("with an attempt open", () => {
  const open = (person, outcome, row) => ({
    plan: two,
    agent: { T1: [all(half, interrupt), good] },
    ...row,
    later: [{ person, outcome }],
  });

  table({
    "nothing lost: what a person wrote is theirs, even if the task is then rolled back": open(
      [edit({ "notes.md": "Mine." })],
      { verdict: "BLOCKED", files: { "notes.md": "Mine.", "T2.txt": "works" } },
      { agent: { T1: [all(bad(), crash), bad()] } },
    ),
    "a person's tick accepts its work, which is gated and committed": open([replace("[ ]", "[x]")], {
      tasks: { T1: "done 0 claimed", T2: "done 1 checked" },
      committed: { half: "", "T2.txt": "works" },
    }),
    "nothing lost: a task that leaves the plan has its work set aside": open([editPlan(() => "- [ ] [T2] Two\n")], {
      verdict: "COMPLETED",
      files: { "T2.txt": "works" },
      refs: { "shelved/T1": { half: "" } },
    }),
    "--from a later task sets its work aside": {
      plan: two,
      agent: { T1: all(half, interrupt) },
      later: [
        {
          flags: { from: "T2" },
          outcome: { verdict: "INCOMPLETE", files: { "T2.txt": "works" }, refs: { "shelved/T1": { half: "" } } },
        },
      ],
    },
    "it waits when what it depends on has been taken away": open(
      [edit({ "P1-T1.txt": undefined })],
      { verdict: "COMPLETED", calls: ["work P1-T1", "work P1-T2", "work P1-T1", "work P1-T2"] },
      { plan: `${phases(2)}  Depends: P1-T1\n`, agent: { "P1-T2": [interrupt, good] } },
    ),
    "right blame: work that a person takes back before its second opinion is asked for anew": open(
      [edit({ "a.test.js": "a test" })],
      { calls: ["work T1", "review T1", "work T1", "work T1"], tasks: { T1: "done 1 checked" } },
      {
        plan: checklist("One"),
        files: { "a.test.js": "a test" },
        agent: { T1: [removeTest(), idle, good], review: interrupt },
      },
    ),
    "earned ticks: held work that a person takes back is done again": open(
      [edit({ "T1.txt": undefined })],
      { verdict: "COMPLETED", committed: { "T1.txt": "works", "T2.txt": "works" } },
      { agent: { T1: [all(bad(), say("PAWL: RED tests first")), good], T2: [interrupt, good] } },
    ),
  });
});

describe("between runs", () => {
  const again = ({ task, world }) => write({ [`${task}.txt`]: `call ${world.calls.length}` });

  table({
    "an untick and a new task are taken in": {
      plan: "- [ ] One\n- [ ] Two\n",
      agent: { work: again },
      later: [
        {
          person: [editPlan(() => "- [ ] Zero\n- [x] One\n- [ ] Two\n")],
          outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", /work T[^12]/, "work T2"] },
        },
      ],
    },
    "another task under a done one's id starts from nothing": {
      agent: { work: again },
      later: [
        {
          person: [editPlan(() => checklist("Something else"))],
          outcome: { tasks: { T1: "done 1 checked" }, calls: times(2, "work T1") },
        },
      ],
    },
    "a tick's note is not taken for part of the title": {
      agent: { T1: all(good, say("PAWL: DONE uses port 81")) },
      later: [
        {
          person: [editPlan((plan) => `${plan}- [ ] [T2] Two\n`)],
          outcome: {
            also: (world) => expect(world.status().tasks[0]).toMatchObject({ title: "Write it", note: "uses port 81" }),
          },
        },
      ],
    },
    "a new check gets a baseline before more is spent": {
      plan: two,
      agent: { T2: interrupt },
      later: [
        {
          person: [
            editPlan(() =>
              checklist("One", "Two")
                .replace("[ ]", "[x]")
                .replace(/.*T2.*/, "- [ ] [T3] Three"),
            ),
            (world) => Object.assign(world, { checks: { task: { lint: needs("clean") } } }),
          ],
          outcome: { verdict: "WAITING", reason: /Red before any work: lint/, calls: ["work T1", "work T2"] },
        },
      ],
    },
    "earned ticks: a tick does not outlive its work": {
      plan: phases(2),
      settings: { commit: "never" },
      later: [
        {
          person: [edit({ "P1-T2.txt": undefined })],
          outcome: { verdict: "COMPLETED", calls: ["work P1-T1", "work P1-T2", "work P1-T2"] },
        },
      ],
    },
    "honest verdict: a new task makes a finished plan incomplete": {
      later: [
        {
          person: [editPlan((plan) => `${plan}- [ ] [T2] Two\n`), (world) => world.readPlan()],
          run: false,
          outcome: { verdict: "INCOMPLETE" },
        },
      ],
    },
  });
});
