import { describe, expect } from "vitest";
import {
  all,
  approve,
  bad,
  checklist,
  good,
  idle,
  object,
  phases,
  rewind,
  say,
  table,
  times,
} from "./scripted/table.ts";

describe("--batch", () => {
  const settings = { batch: 5 };
  const oneAtATime = (agent, why) => ({
    plan: checklist("A", "B"),
    settings,
    agent,
    outcome: {
      tasks: { T1: "done 1 checked", T2: "done 1 checked" },
      also(world) {
        expect(world.calls.filter((call) => call.startsWith("work"))).toEqual(["work T1", "work T1", "work T2"]);
        expect(world.last("batch-dissolved").why).toContain(why);
      },
    },
  });
  const evidence = (world) =>
    world.status().tasks.map(({ state, attempts, evidence }) => `${state} ${attempts} ${evidence}`);

  table({
    "60 small tasks take a fifth of the calls, each is checked and reviewed, and a rewind takes out a whole batch": {
      plan: phases(20, 20, 20).replace("1.2\n", "1.2\n  Verify: `test -e P1-T2.txt`\n"),
      settings: { batch: 10, review: "phase" },
      outcome: {
        verdict: "COMPLETED",
        calls: times(12, /^(work|review) P\d-T11?$/),
        commits: times(3, /T1 .*T20$/),
        also: (world) => expect(evidence(world)).toEqual(times(60, "done 1 checked").with(1, "done 1 proven")),
      },
      later: [
        {
          person: [rewind("P3-T15")],
          run: false,
          outcome: {
            ticks: times(50, /^P[12]|^P3-T(\d|10)$/),
            files: expect.not.objectContaining({ "P3-T11.txt": "works" }),
          },
        },
      ],
    },
    "right blame: after a red check they go one at a time, at no charge": oneAtATime(
      { T1: [all(good, bad()), good] },
      'The check "test" is red',
    ),
    "right blame: after a review that finds one undone they go one at a time, at no charge": oneAtATime(
      { review: object("Not done.", { location: "T2" }) },
      "Not done.",
    ),
    "right blame: after a question they go one at a time, at no charge": oneAtATime(
      { T1: [all(good, say("PAWL: BLOCKED Which?")), good] },
      "The agent said: BLOCKED Which?",
    ),
    "right blame: after a call that changes nothing they go one at a time, at no charge": oneAtATime(
      { T1: [idle, good] },
      "No file has changed",
    ),
    "a long or delicate task goes alone": {
      plan: checklist("A", "B", "Add a migration", `D\n  ${"Words. ".repeat(100)}`, "E"),
      settings,
      outcome: {
        calls: ["work T1", "review T1", "work T3", "work T4", "work T5"],
        commits: ["T1 T2", "T3", "T4", "T5"],
      },
    },
    "a task that is done is passed over, and one may depend on another of its batch": {
      plan: "- [ ] [T1] A\n- [x] [T2] B\n- [ ] [T3] C\n  Depends: T1\n",
      settings,
      outcome: { calls: ["work T1", "review T1"], commits: ["T1 T3"] },
    },
  });
});

describe("a stale plan", () => {
  const unchanged = say("PAWL: UNCHANGED it is there");
  const audited = (audit, later) => ({
    plan: checklist("A", "B", "C", "D", "E\n  Verify: `test -e T5.txt`"),
    agent: { T1: unchanged, T2: unchanged, review: [approve, approve, audit] },
    outcome: { verdict: "COMPLETED", calls: ["work T1", "review T1", "work T2", "review T2", "review", ...later] },
  });

  table({
    "of 50 tasks costs 5 calls": {
      plan: phases(10, 10, 10, 10, 10),
      settings: { review: "phase" },
      agent: { work: unchanged },
      outcome: {
        verdict: "COMPLETED",
        calls: ["work P1-T1", "review P1-T1", "work P1-T2", "review P1-T2", "review"],
        also: (world) => expect(world.status().tasks.map(({ evidence }) => evidence)).toEqual(times(50, "found")),
      },
    },
    "earned ticks: what the audit names, or its own Verify refutes, is worked on": audited(
      object("Not done.", { location: "T4" }),
      ["work T4", "work T5"],
    ),
    "earned ticks: a blocker that names no task clears none": audited(object("Not done."), [
      "work T3",
      "work T4",
      "work T5",
    ]),
    "earned ticks: an audit that cannot be read clears none": audited(say("Hm."), [
      "review",
      "work T3",
      "work T4",
      "work T5",
    ]),
    "with one task left, no audit is paid for": {
      plan: checklist("A", "B", "C"),
      agent: { work: unchanged },
      outcome: { calls: ["T1", "T2", "T3"].flatMap((id) => [`work ${id}`, `review ${id}`]) },
    },
  });
});
