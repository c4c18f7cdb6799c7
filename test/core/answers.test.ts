import { describe, expect, test } from "vitest";
import { highestVerdict, nextInQueue } from "../../src/core/queue.ts";
import { staleAnswer } from "../../src/core/run/stale-answer.ts";
import {
  all,
  approve,
  bad,
  Crash,
  checklist,
  decide,
  edit,
  fail,
  good,
  meanwhile,
  object,
  phases,
  restore,
  retry,
  rewind,
  say,
  script,
  skip,
  table,
  times,
  World,
  write,
} from "./scripted/table.ts";

const asks = all(write({ draft: "half" }), say("I recommend CSV.\nPAWL: BLOCKED CSV or JSON?"));
const deadEnds = (world) => world.events.filter(({ type }) => type === "dead-end-started");
const two = checklist("One", "Two");

describe("a question", () => {
  table({
    "is no dead end, and its answer resumes the partial work": {
      plan: two,
      agent: { T1: [asks, good] },
      outcome: {
        verdict: "BLOCKED",
        files: { "T2.txt": "works" },
        decision: 'pawl retry T1 "your answer"',
        also(world) {
          expect(world.status().tasks[0].block).toMatchObject({ isQuestion: true, said: "I recommend CSV." });
          expect(deadEnds(world)).toEqual([]);
        },
      },
      later: [
        { person: [retry("T1", " \n")], run: false, outcome: { refusals: [/answer is empty.*CSV or JSON/] } },
        {
          person: [retry("T1", "CSV")],
          outcome: { verdict: "COMPLETED", files: { draft: "half", "T1.txt": "works", "T2.txt": "works" } },
        },
      ],
    },
    "starts afresh where its partial work no longer merges": {
      plan: two,
      agent: { T1: [asks, good], T2: write({ draft: "other" }) },
      later: [
        {
          person: [retry("T1", "CSV")],
          outcome: { verdict: "COMPLETED", files: { draft: "other", "T1.txt": "works" } },
        },
      ],
    },
    "is not what a plain refusal is": {
      agent: { T1: say("PAWL: BLOCKED there is no such API") },
      outcome: { also: (world) => expect(deadEnds(world)).toHaveLength(1) },
    },
  });
});

describe("the next step", () => {
  table({
    "is the decision that frees a task, and after a skip says how to finish": {
      settings: { retries: 0 },
      agent: { T1: bad() },
      outcome: { decision: 'pawl retry T1 "a hint"' },
      later: [
        {
          person: [skip("T1")],
          outcome: {
            verdict: "BLOCKED",
            decision: /retry T1/,
            hints: [/To finish without T1, delete/, /final checks/],
          },
        },
      ],
    },
    "is to resume, while a task can still run": {
      plan: checklist("One", "Two", "Three"),
      settings: { retries: 0 },
      agent: { T1: bad(), T2: all(good, meanwhile(decide({ kind: "stop" }))) },
      outcome: { verdict: "BLOCKED", calls: ["work T1", "work T2"], decision: undefined },
    },
  });
});

describe("retry gate", () => {
  table({
    "gives a blocked repair fresh attempts": {
      settings: { retries: 0, review: "final" },
      agent: { review: [object("It leaks."), say('{"findings":[]}')], work: [good, bad(), good] },
      outcome: { verdict: "BLOCKED" },
      later: [{ person: [retry("gate", "close the file")], outcome: { verdict: "COMPLETED" } }],
    },
  });
});

describe("earned ticks: restored work", () => {
  table({
    "that is broken is charged, though a rewound task is restored under it": {
      plan: two,
      settings: { retries: 0 },
      agent: { T2: bad() },
      later: [
        {
          person: [rewind("T1"), restore("T1"), restore("T2")],
          outcome: {
            verdict: "BLOCKED",
            tasks: { T1: /done 1/, T2: "blocked 2" },
            files: { "T1.txt": "works" },
            repairs: [],
          },
        },
      ],
    },
  });
});

describe("a plan's unfinished work, set aside for the next plan,", () => {
  const setAside = { person: [decide({ kind: "set-aside" })], run: false };
  const stopsInPhase = { plan: phases(3), agent: { "P1-T3": [all(write({ part: "half" }), fail("login")), good] } };
  const works = ["work P1-T1", "work P1-T2", "work P1-T3", "work P1-T3"];
  const crashesOnReturn = ({ events }, { tasks }, usual) => {
    const decision = events.findLast(({ type }) => type === "decided")?.decision;
    if (decision?.kind === "set-aside" && tasks.includes("P1-T1")) throw new Crash();
    return usual();
  };
  table({
    "earned ticks: is done again, and not found done, if it was blocked while it came back": {
      plan: phases(2),
      agent: { "P1-T2": [fail("login"), good] },
      effects: { check: crashesOnReturn },
      later: [
        setAside,
        ...times(10, {}),
        { outcome: { verdict: "BLOCKED" } },
        { person: [retry("P1-T1")], outcome: { calls: ["work P1-T1", "work P1-T2", "work P1-T2", "work P1-T1"] } },
      ],
    },
    "comes back with the repair that made it green": {
      plan: phases(1),
      settings: { review: "phase" },
      agent: {
        "P1-T1": all(bad(), say("PAWL: RED tests first")),
        "P1-T2": write({ "P1-T1.txt": "works" }),
        review: [fail("login"), approve],
      },
      outcome: { verdict: "WAITING" },
      later: [
        setAside,
        {
          person: [edit({ next: "plan" })],
          outcome: { verdict: "COMPLETED", calls: ["work P1-T1", "work P1-T2", "review", "review"] },
        },
      ],
    },
    "leaves the tree and its ticks, and comes back with no call for a finished task": {
      ...stopsInPhase,
      outcome: { verdict: "WAITING", ticks: ["P1-T1", "P1-T2"] },
      later: [
        { ...setAside, outcome: { files: {}, ticks: [] } },
        {
          person: [edit({ next: "plan" })],
          outcome: {
            verdict: "COMPLETED",
            calls: works,
            tasks: { "P1-T1": "done 1 checked", "P1-T2": "done 1 checked", "P1-T3": "done 1 checked" },
            committed: { next: "plan", part: "half", "P1-T1.txt": "works", "P1-T2.txt": "works", "P1-T3.txt": "works" },
          },
        },
      ],
    },
    "is done again where the next plan's work conflicts with it": {
      ...stopsInPhase,
      later: [
        setAside,
        {
          person: [edit({ "P1-T1.txt": "other" })],
          outcome: { verdict: "COMPLETED", calls: [...works.slice(0, 3), "work P1-T1", "work P1-T3"] },
        },
      ],
    },
    "grants no attempts": {
      settings: { retries: 1 },
      agent: { T1: [bad(), fail("login")] },
      later: [setAside, { person: [script({ T1: bad("again") })], outcome: { tasks: { T1: "blocked 2" } } }],
    },
  });
});

describe("bounded spend: --until", () => {
  const takesAnHour = all(
    good,
    meanwhile((world) => (world.now += 3_600_000)),
  );
  table({
    "lets the call in hand finish, and starts no other": {
      plan: two,
      flags: { until: 1000 },
      agent: { work: takesAnHour },
      outcome: { verdict: "INCOMPLETE", calls: ["work T1"], commits: ["T1"], reason: /--until/ },
    },
    "does not sleep for a call that could not start": {
      flags: { until: 1000 },
      agent: { T1: fail("usage-limit", { retryAt: 5000 }) },
      outcome: { verdict: "INCOMPLETE", waits: [] },
    },
  });
});

describe("a decision that names what it answers", () => {
  const blocked = () => new World({ agent: { T1: [asks, say("PAWL: BLOCKED Tabs or spaces?"), good] } }).run();
  const answer = (world, hint = "CSV") => ({
    kind: "retry",
    task: "T1",
    hint,
    answers: world.status().tasks[0].block.id,
  });

  test("is taken once, and then refused with what stands now", () => {
    const world = blocked();
    const first = answer(world);
    expect(staleAnswer(world.status(), first)).toBeUndefined();
    world.ask(first);
    expect(staleAnswer(world.status(), first)).toMatch(/already answered/);
    expect(staleAnswer(world.run().status(), first)).toMatch(/has changed since you saw it: Tabs or spaces/);
  });

  test("is refused while another answer waits, even from a command that names nothing", () => {
    const world = blocked();
    const first = answer(world);
    world.ask(first);
    const status = { ...world.status(), pendingDecisions: [{ id: "1", decision: first }] };
    expect(staleAnswer(status, { kind: "retry", task: "T1", hint: "JSON" })).toBe(
      'T1 is already answered: retry T1 "CSV"',
    );
    expect(staleAnswer(status, { kind: "skip", task: "T1" })).toBeUndefined();
  });

  test("does not approve a later draft", () => {
    const world = new World({ feature: "Add a cart" }).run();
    const approval = { kind: "approve", answers: world.status().gate.id };
    expect(staleAnswer(world.status(), approval)).toBeUndefined();
    world.ask({ kind: "revise", comment: "Smaller" });
    expect(staleAnswer(world.run().status(), approval)).toMatch(/not seen is waiting/);
  });
});

test.for([
  [["PENDING", "PENDING"], [0, 1], "INCOMPLETE"],
  [["COMPLETED", "BLOCKED", "INCOMPLETE"], [1, 2], "BLOCKED"],
  [["BLOCKED", "INTERRUPTED", "PENDING"], [1, 2, 0], "INTERRUPTED"],
  [["BLOCKED", "WAITING"], [0, 1], "WAITING"],
  [["COMPLETED", "COMPLETED"], [], "COMPLETED"],
])("a queue of %j runs %j, and is %s", ([verdicts, order, verdict]) => {
  expect(nextInQueue([...verdicts.keys()], (at) => verdicts[at])).toEqual(order);
  expect(highestVerdict(verdicts)).toBe(verdict);
});
