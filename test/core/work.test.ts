import { describe, expect } from "vitest";
import {
  all,
  bad,
  CHECK,
  checklist,
  editPlan,
  good,
  needs,
  phases,
  say,
  table,
  times,
  write,
} from "./scripted/table.ts";

describe("reviews and commits", () => {
  const whole = ["work P1-T1", "work P1-T2", "review", "work P2-T1", "review"];

  table({
    "a plan of phases ends with its boxes ticked and one commit a phase, and running it again does nothing": {
      plan: phases(2, 1),
      settings: { review: "phase" },
      outcome: { verdict: "COMPLETED", plan: phases(2, 1).replaceAll("[ ]", "[x]").replaceAll("PENDING", "COMPLETED") },
      later: [{ outcome: { verdict: "COMPLETED", calls: whole, commits: ["P1-T1 P1-T2", "P2-T1"] } }],
    },
    "without phases each task is committed, the phase checks judge it, and one review comes at the end": {
      plan: checklist("One", "Two"),
      settings: { review: "phase" },
      checks: { phase: { test: CHECK } },
      agent: { T1: [bad(), good] },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "work T2", "review"], commits: ["T1", "T2"] },
    },
    "review: final": {
      plan: phases(1, 1),
      settings: { review: "final" },
      outcome: { calls: ["work P1-T1", "work P2-T1", "review"] },
    },
    "commit: task": {
      plan: phases(2),
      settings: { commit: "task" },
      outcome: { verdict: "COMPLETED", commits: ["P1-T1", "P1-T2"] },
    },
    "commit: never": { plan: phases(2), settings: { commit: "never" }, outcome: { verdict: "COMPLETED", commits: [] } },
  });
});

describe("evidence", () => {
  const texts = { run: CHECK, covers: /\.txt$/ };
  const notes = ({ task }) => write({ [`${task}.rst`]: "x" });

  table({
    "says what each tick is worth": {
      plan: `${checklist("Red\n  Verify: `test -e T1.txt`", "Green\n  Verify: `true`", "Uncovered", "There")}- [x] [T5] By hand\n`,
      checks: { task: { texts } },
      agent: { T3: notes, T4: say("PAWL: UNCHANGED it is there") },
      outcome: {
        tasks: {
          T1: "done 1 proven",
          T2: "done 1 checked",
          T3: "done 1 unchecked",
          T4: "done 1 found",
          T5: "done 0 claimed",
        },
        calls: ["work T1", "work T2", "work T3", "work T4", "review T4"],
      },
    },
    "rises when a gate's check covers the task": {
      plan: phases(1),
      checks: { phase: { texts } },
      outcome: { tasks: { "P1-T1": "done 1 checked" } },
    },
    "of a held task is its own": {
      plan: checklist("Red\n  Verify: `test -e T3.txt`", "Uncovered", "Green"),
      checks: { task: { texts } },
      agent: { T1: all(good, say("PAWL: RED tests first")), T2: notes },
      outcome: { tasks: { T1: "done 1 proven", T2: "done 1 unchecked", T3: "done 1 checked" } },
    },
    "of a split task is that of its weakest part": {
      checks: { task: { texts } },
      agent: { T1: { fail: { kind: "out-of-time", error: "" } }, T1b: notes },
      outcome: { tasks: { T1: "done 2 unchecked", T1a: "done 1 checked", T1b: "done 1 unchecked" } },
    },
  });
});

describe("which tasks an agent gets", () => {
  const generate = (_, world) => world.edit({ "made.txt": "" });

  table({
    "a task that is only a command needs no agent": {
      plan: checklist("Run `./generate`"),
      commands: { "./generate": generate },
      outcome: { verdict: "COMPLETED", calls: [], committed: { "made.txt": "" } },
    },
    "a command that fails goes to an agent": {
      plan: checklist("Run `./generate`"),
      commands: { "./generate": needs("T1.txt") },
      outcome: { verdict: "COMPLETED", calls: ["work T1"], tasks: { T1: "done 2 checked" } },
    },
    "a step for a person goes to no agent, and does not count toward the limit": {
      plan: checklist("USER STEP: Sign the contract", "Write it"),
      settings: { blockers: 1 },
      outcome: { verdict: "BLOCKED", tasks: { T1: "blocked 0", T2: "done 1 checked" } },
      later: [
        {
          person: [editPlan((plan) => plan.replace("[ ]", "[x]"))],
          outcome: { verdict: "COMPLETED", calls: ["work T2"] },
        },
      ],
    },
    "a task that the plan marks as blocked or dropped goes to none": {
      plan: "- [ ] [T1] [BLOCKED] One\n- [~] [T2] Two — DEFERRED: next year\n- [ ] [T3] Three\n",
      settings: { blockers: 1 },
      outcome: { verdict: "BLOCKED", calls: ["work T3"], blocks: { T1: "The plan marks it as blocked." } },
    },
    "--from leaves the earlier open tasks, and names the first of them": {
      plan: checklist(...times(11, "Write")),
      flags: { from: "T11" },
      outcome: { verdict: "INCOMPLETE", calls: ["work T11"], reason: /T1, .*T8 and 2 more/ },
      later: [{ outcome: { verdict: "COMPLETED" } }],
    },
  });
});

table({
  "acceptance boxes that are prose are reported as not verified": {
    plan: `${phases(1)}\n## Verification Checklist\n\n- [ ] It feels fast\n`,
    outcome: { verdict: "COMPLETED", notVerified: ["It feels fast"] },
  },
  "a task's cost and time are its own": {
    plan: checklist("One", "Two"),
    agent: { T2: all(good, { usage: { input: 7, cached: 0, output: 1 } }) },
    outcome: { also: (world) => expect(world.status().tasks.map(({ usage }) => usage.input)).toEqual([0, 7]) },
  },
});
