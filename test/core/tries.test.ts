import { describe, expect, test } from "vitest";
import { linesChanged } from "../../src/core/changes.ts";
import { chooseTry, triesWarning } from "../../src/core/run/tries.ts";
import {
  all,
  bad,
  checklist,
  crash,
  fail,
  good,
  idle,
  object,
  removeTest,
  retry,
  say,
  skip,
  table,
  takes,
  times,
  write,
} from "./scripted/table.ts";

const passed = (more) => ({
  end: "passed",
  evidence: "checked",
  proof: null,
  neededOpinion: false,
  lines: 10,
  ...more,
});
const proven = (unnoticed = [], more = {}) =>
  passed({ evidence: "proven", proof: { tests: ["t"], unnoticed }, ...more });
const failed = (failure) => ({ end: "failed", why: "", lines: 1, failure });
const asks = { end: "stopped", why: "Which?", lines: 0 };

test.for([
  ["one that passes, to a smaller one that fails", passed(), failed({ check: "test" })],
  ["one that passes, to a question", passed(), asks],
  ["one that the guard did not doubt, to a proven one that it did", passed(), proven([], { neededOpinion: true })],
  ["a proven one, to a smaller one", proven([], { lines: 99 }), passed()],
  ["a checked one, to one that no check covers", passed({ lines: 99 }), passed({ evidence: "unchecked" })],
  ["a test that notices, to a Verify alone", proven([], { lines: 99 }), passed({ evidence: "proven" })],
  ["fewer unnoticed functions, to a smaller change", proven(["f"], { lines: 99 }), proven(["f", "g"])],
  ["the smaller change, where the proof is as good", proven([], { lines: 9 }), proven()],
  ["a question, to a failure", asks, failed({ check: "test" })],
  ["fewer failed tests", failed({ check: "test", tests: ["a"] }), failed({ check: "test", tests: ["a", "b"] })],
  ["a failed check, to an agent that crashed", failed({ check: "test" }), failed({})],
  ["a crash, which can be retried, to a missed contract", failed({}), failed(undefined)],
])("pawl prefers %s", ([, better, worse]) => {
  const among = (...results) => chooseTry(results.map((result, at) => ({ number: at + 2, result })));
  expect([among(better, worse), among(worse, better), among(worse, better, worse)]).toEqual([2, 3, 3]);
});

test.for([
  ["a new file", { after: "a\nb\n", addedLines: [1, 2] }, 2],
  ["a removed file", { before: "a\nb\nc", addedLines: [] }, 3],
  ["a changed line", { before: "a\nb\n", after: "a\nc\n", addedLines: [2] }, 2],
  ["a rename", { before: "a\n", after: "a\n", addedLines: [] }, 1],
  ["a binary file", { bytes: 800, addedLines: [] }, 10],
])("the size of %s", ([, change, lines]) => expect(linesChanged([change])).toBe(lines));

test.for([
  [undefined, 0, undefined],
  [2, 2, undefined],
  [3, 2, expect.stringMatching(/makes only 2 attempts at once.*--max-retries 3/)],
  [2, 1, expect.stringMatching(/has no effect.*--max-retries 2/)],
])("the warning for %s tries and %s retries", ([tries, retries, warning]) =>
  expect(triesWarning({ tries, retries })).toEqual(warning),
);

describe("--tries", () => {
  const settings = { tries: 3, retries: 3 };
  const small = write({ "T1.txt": "small" });
  const large = write({ "T1.txt": "large", more: "" });
  const compared =
    (...sets) =>
    (world) =>
      expect(
        world
          .status()
          .tasks[0].tries.map((set) =>
            set.map((t) => `${t.attempt} ${t.end}${t.isChosen ? " chosen" : ""}`).join(", "),
          ),
      ).toEqual(sets);

  table({
    "a first attempt that passes is alone": { settings, outcome: { calls: ["work T1"], waves: [] } },
    "a retry is several attempts at once: the best lands, each is charged, and the others are kept": {
      settings,
      agent: { T1: [bad(), large, small, bad("again")] },
      outcome: {
        verdict: "COMPLETED",
        tasks: { T1: "done 4 checked" },
        committed: { "T1.txt": "small" },
        refs: expect.objectContaining({
          "tries/T1/2": { "T1.txt": "large", more: "" },
          "tries/T1/4": { "T1.txt": "BROKEN: again" },
        }),
        also(world) {
          compared("2 passed, 3 passed chosen, 4 failed")(world);
          expect(world.jobs.most).toBe(3);
        },
      },
    },
    "earned ticks: one that has left the checkout is checked again before its tick": {
      settings: { tries: 2 },
      agent: { T1: [bad(), small, large] },
      outcome: { checked: [/^baseline/, ...times(4, /^task/), /^gate/] },
    },
    "and the last one is not": {
      settings: { tries: 2 },
      agent: { T1: [bad(), large, small] },
      outcome: { checked: [/^baseline/, ...times(3, /^task/), /^gate/], committed: { "T1.txt": "small" } },
    },
    "each goes on from the partial work": {
      settings: { tries: 2 },
      agent: { T1: [all(bad(), write({ part: "half" })), ({ files }) => write({ "T1.txt": `saw ${files.part}` })] },
      outcome: { committed: { "T1.txt": "saw half", part: "half" } },
    },
    "no brute force: one that a second opinion refuses cannot win": {
      settings: { tries: 2 },
      files: { "a.test.js": "" },
      agent: { T1: [bad(), large, all(small, removeTest())], review: object("It hides a failure.") },
      outcome: {
        committed: { "T1.txt": "large", more: "", "a.test.js": "" },
        also: compared("2 passed chosen, 3 failed"),
      },
    },
    "a second opinion is not paid for twice": {
      settings: { tries: 2 },
      files: { "a.test.js": "" },
      agent: { T1: [bad(), all(small, removeTest()), bad()] },
      outcome: { verdict: "COMPLETED", calls: [...times(3, "work T1"), "review T1"] },
    },
    "bounded spend: there are no more of them than the task has attempts left": {
      settings: { tries: 3, retries: 5 },
      agent: { T1: (call) => bad(`wrong ${"x".repeat(call.try ?? 1)}`) },
      outcome: {
        calls: times(6, "work T1"),
        tasks: { T1: "blocked 6" },
        blocks: { T1: "All 6 attempts failed." },
        files: {},
        also: compared("2 failed, 3 failed, 4 failed chosen", "5 failed, 6 failed chosen"),
      },
      later: [{ person: [retry("T1")], outcome: { calls: times(12, "work T1"), waves: times(11, "T1") } }],
    },
    "with one attempt left, the retry is in the checkout": {
      settings: { tries: 3, retries: 1 },
      agent: { T1: [bad(), good] },
      outcome: { waves: [], tasks: { T1: "done 2 checked" } },
    },
    "bounded spend: they share what is left of the money": {
      settings: { ...settings, maxCost: 4 },
      agent: { T1: [all(bad(), { usage: { input: 0, cached: 0, output: 0, usd: 1 } }), good] },
      outcome: { verdict: "COMPLETED", allowances: times(3, "T1 1") },
    },
    "a question blocks the task only if none passes": {
      settings: { tries: 2 },
      agent: { T1: [bad(), say("PAWL: BLOCKED which?"), bad()] },
      outcome: { blocks: { T1: "which?" }, tasks: { T1: "blocked 3" }, also: compared("2 stopped chosen, 3 failed") },
    },
    "one that does nothing is reminded, and then loses": {
      settings: { tries: 2 },
      agent: { T1: [fail("crash"), idle, good, idle] },
      outcome: {
        tasks: { T1: "done 3 checked" },
        calls: times(4, "work T1"),
        also: compared("2 failed, 3 passed chosen"),
      },
    },
    "each has a reminder of its own": {
      settings: { tries: 2 },
      agent: { T1: [fail("crash"), idle, idle, bad(), good] },
      outcome: { calls: times(5, "work T1"), also: compared("2 failed, 3 passed chosen") },
    },
    "work that changes a .gitignore cannot land from a worktree, so it is retried alone": {
      settings,
      agent: { T1: [all(bad(), write({ "web/.gitignore": "out" })), good] },
      outcome: { waves: [], tasks: { T1: "done 2 checked" }, committed: { "T1.txt": /./, "web/.gitignore": "out" } },
    },
    "right blame: one that meets an outage is called again at no charge": {
      settings: { tries: 2 },
      agent: { T1: [bad(), fail("outage"), large, small] },
      outcome: { waits: [1000], tasks: { T1: "done 3 checked" }, also: compared("2 passed chosen, 3 passed") },
    },
    "kill anywhere: only the unfinished one is called again, even without the flag": {
      flags: { tries: 2 },
      agent: { T1: [bad(), large, all(small, crash), idle] },
      later: [
        { outcome: { calls: times(4, "work T1"), tasks: { T1: "done 3 checked" }, committed: { "T1.txt": "small" } } },
      ],
    },
    "a skip drops them all": {
      settings: { tries: 2 },
      agent: { T1: [bad(), large, crash] },
      later: [{ person: [skip("T1")], outcome: { tasks: { T1: "skipped 1" }, files: {} } }],
    },
    "a migration is retried alone": {
      plan: checklist("Add a migration"),
      settings,
      agent: { T1: [bad(), good] },
      outcome: { waves: [], tasks: { T1: "done 2 checked" } },
    },
    "with --jobs, other tasks land while they work": {
      plan: checklist("[P] A", "[P] B", "[P] C"),
      settings: { jobs: 3, tries: 2 },
      agent: { T1: [bad(), all(good, takes(100))], T2: all(good, takes(10)), T3: all(good, takes(20)) },
      outcome: { commits: ["T2", "T3", "T1"], also: (world) => expect(world.jobs.most).toBe(3) },
    },
  });
});
