import { describe, expect } from "vitest";
import { all, approve, bad, CHECK, checklist, edit, good, object, say, table, write } from "./scripted/table.ts";

const PROVEN = { tests: ["a.test.js: adds"] };
const UNNOTICED = { unproven: "unnoticed" };
const broken = (fate) => ({
  ...PROVEN,
  broken: [{ file: "a.test.js", name: "rounds", failure: "1 == 2", fate }],
  brokenCount: 1,
  testFiles: ["a.test.js"],
});

/** A run in which the tests give these answers, the last one again and again. */
const answering = (mode, ...reports) => ({
  plan: checklist("Write it"),
  settings: { proof: mode, review: "never" },
  effects: {
    proof(world) {
      const report = reports[asked(world).length - 1] ?? reports.at(-1);
      return { tree: world.tree, report: { tests: [], unnoticed: [], ...report } };
    },
  },
});
const asked = (world) => world.events.filter(({ type }) => type === "proof-started");
const taskOf = (world) => world.status().tasks[0];
const rewrites = (path) => ({
  answer: { suspicions: [{ kind: "expectation-changed", paths: [path], detail: "Rewritten." }] },
});
const ALLOWED = "- [ ] Write it\n  Allow: tests\n";

describe("proof: measure", () => {
  table({
    "a test that notices proves the task, at no call, and is named beside its tick": {
      ...answering("measure", PROVEN),
      agent: { T1: all(good, say("PAWL: DONE in cents")) },
      outcome: { calls: ["work T1"], tasks: { T1: "done 1 proven" }, plan: /in cents \(proven by a.test.js: adds\)/ },
    },
    "with none, the tick says why": {
      ...answering("measure", UNNOTICED),
      outcome: {
        calls: ["work T1"],
        also: (world) =>
          expect(taskOf(world)).toMatchObject({
            evidence: "checked",
            proof: { tests: [] },
            whyUnproven: "the tests pass without it",
          }),
      },
    },
    "where no check runs tests, nothing is asked or measured": {
      ...answering("measure", PROVEN),
      checks: { task: { lint: CHECK } },
      outcome: { also: (world) => expect([asked(world), taskOf(world).proof]).toEqual([[], null]) },
    },
    "an old test that fails goes to a second opinion, and a refusal puts it back": {
      ...answering("measure", broken("changed")),
      files: { "a.test.js": "old" },
      flags: { retries: 1 },
      agent: { T1: [all(good, write({ "a.test.js": "bent" })), good], review: [object("No."), approve] },
      outcome: {
        calls: ["work T1", "review T1", "work T1", "review T1"],
        files: { "a.test.js": "old", "T1.txt": "works" },
      },
    },
    "a rewritten expectation needs none where the old one holds": {
      ...answering("measure", { ...PROVEN, holding: ["a.test.js"] }),
      plan: checklist("Write it", "Write more"),
      agent: { T1: all(good, rewrites("a.test.js")), T2: all(good, rewrites("b.test.js")) },
      outcome: { calls: ["work T1", "work T2", "review T2"] },
    },
    "nor does a removal that a person allowed": {
      ...answering("measure", broken("removed")),
      plan: ALLOWED,
      outcome: { calls: ["work T1"] },
    },
    "after tasks that were red on purpose, all their source is taken out, and their tests are the old ones": {
      ...answering("measure", PROVEN),
      plan: checklist("Write the tests", "Make them pass"),
      agent: { T1: all(bad(), say("PAWL: RED tests first")), T2: write({ "T1.txt": "works" }) },
      outcome: {
        tasks: { T1: "done 1 checked", T2: "done 1 proven" },
        also: (world) =>
          expect(asked(world)).toMatchObject([
            { task: "T2", since: "{}", testsSince: expect.stringContaining("BROKEN") },
          ]),
      },
    },
  });
});

describe("proof: require", () => {
  table({
    "one reminder, at no charge, is enough": {
      ...answering("require", UNNOTICED, PROVEN),
      outcome: { calls: ["work T1", "work T1"], tasks: { T1: "done 1 proven" } },
    },
    "after it, a second opinion says whether it can be tested": {
      ...answering("require", UNNOTICED),
      outcome: { calls: ["work T1", "work T1", "review T1"], tasks: { T1: "done 1 checked" } },
    },
    "a change to no source owes nothing": {
      ...answering("require", { unproven: "no-source" }),
      outcome: { calls: ["work T1"] },
    },
    "no reviewer can excuse skipping a test that would fail": {
      ...answering("require", broken("skipped")),
      flags: { retries: 0 },
      outcome: { verdict: "BLOCKED", calls: ["work T1"] },
    },
    "a person can": {
      ...answering("require", broken("skipped")),
      plan: ALLOWED,
      outcome: { verdict: "COMPLETED", calls: ["work T1"] },
    },
  });
});

describe("in a batch", () => {
  const BOTH = ["a.test.js: adds", "a.test.js: rounds"];
  const batch = (mode, report, titles = ["Add", "Round"]) => ({
    ...answering(mode, { tests: BOTH, noticed: { "a.js": BOTH }, ...report }, PROVEN),
    plan: checklist(...titles),
    flags: { batch: titles.length },
  });
  const ticks = (...evidence) => Object.fromEntries(evidence.map((each, at) => [`T${at + 1}`, `done 1 ${each}`]));

  table({
    "a function for each task, each noticed, proves them all": {
      ...batch("require", { parts: 2 }),
      outcome: { calls: ["work T1", "review T1"], tasks: ticks("proven", "proven") },
    },
    "two tests of one task's function do not prove the other's": {
      ...batch("measure", { parts: 2, unnoticed: ["a.js:2 round"] }),
      outcome: { tasks: ticks("checked", "checked") },
    },
    "nor its edit in the same file": {
      ...batch("measure", { parts: 1 }),
      outcome: { tasks: ticks("checked", "checked") },
    },
    "a file that two tasks name is neither's own": {
      ...batch("measure", { parts: 3, noticed: { "a.js": BOTH, "b.js": BOTH, "c.js": [] } }, [
        "Add in a.js",
        "Round in a.js",
        "Write b.js and c.js",
      ]),
      outcome: { tasks: ticks("checked", "checked", "proven") },
    },
    "where proof is required, one task's test does not excuse the other, and each goes alone": {
      ...batch("require", { parts: 2, noticed: { "a.js": BOTH, "b.js": [] } }, ["Write a.js", "Write b.js"]),
      agent: { T1: [write({ "a.js": "1", "b.js": "2" }), good] },
      outcome: { calls: ["work T1", "work T1", "work T2"], tasks: ticks("proven", "proven") },
    },
  });
});

describe("proof: never", () => {
  /** Its one test is there for as long as its file is. */
  const test = (files) => ({
    tests: "a.test.js" in files ? { count: 1, passed: { a: ["adds"] } } : { count: 0, gone: { a: ["adds"] } },
  });
  const losing = { ...answering("never", PROVEN), files: { "a.test.js": "" }, checks: { task: { test } } };

  table({
    "neither question is asked, but a test that is lost is still doubted": {
      ...losing,
      agent: { T1: write({ "a.test.js": undefined }) },
      outcome: {
        calls: ["work T1", "review T1"],
        tasks: { T1: "done 1 checked" },
        also: (world) => expect(asked(world)).toEqual([]),
      },
    },
    "one that a person removed is not": {
      ...losing,
      agent: { T1: [{ end: "interrupt" }, good] },
      outcome: { verdict: "INTERRUPTED" },
      later: [
        {
          person: [edit({ "a.test.js": undefined })],
          outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1"] },
        },
      ],
    },
  });
});
