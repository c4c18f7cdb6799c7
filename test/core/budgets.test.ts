// Outages, budgets, the retry role, denials and follow-up reviews.
import { describe, expect, test } from "vitest";
import { converge, editsIn } from "../../src/core/run/follow-up.ts";
import { readSettings } from "../../src/settings/read.ts";
import { agentsByRole, limitsOf } from "../../src/settings/resolve.ts";
import { all, bad, checklist, fail, good, object, table, times, write } from "./scripted/table.ts";

const HOUR = 3_600_000;

describe("right blame: in an outage", () => {
  const settings = { backoffMs: 2000, outageMs: HOUR };
  const downUntil =
    (time) =>
    ({ world }) =>
      world.now < time ? fail("outage") : good;

  table({
    "rounds go on, further and further apart, and the run goes on afterwards": {
      settings,
      agent: { T1: downUntil(60_000) },
      outcome: {
        verdict: "COMPLETED",
        tasks: { T1: "done 1 checked" },
        waits: [2000, 4000, 16_000, 2000, 4000, 32_000],
      },
    },
    "the last round begins as the limit runs out, and the next run starts afresh": {
      settings,
      agent: { T1: downUntil(HOUR + 60_000) },
      outcome: {
        verdict: "INCOMPLETE",
        tasks: { T1: "pending 0" },
        also: ({ now, calls }) => expect([now, calls.length]).toEqual([HOUR + 6000, 30]),
      },
      later: [{ outcome: { verdict: "COMPLETED" } }],
    },
    "a backoff of zero does not spin": {
      settings: { ...settings, backoffMs: 0 },
      agent: { T1: fail("outage") },
      outcome: { verdict: "INCOMPLETE", also: ({ calls }) => expect(calls.length).toBeLessThan(60) },
    },
    "two agents take rounds in turn, and whichever is back first goes on": {
      settings: { ...settings, agents: ["a", "b"] },
      agent: { T1: (call) => (call.agent === "a" ? fail("outage") : downUntil(25_000)) },
      outcome: { calls: [...["a", "b", "a"].flatMap((name) => times(3, `${name} work T1`)), "b work T1"] },
    },
  });

  test.each([
    ["{}", HOUR],
    ["limits: { backoff: 1s }", 0],
    ["limits: { backoff: 1s, outage: 5m }", 300_000],
  ])("`%s` waits for %i ms", (text, ms) => expect(limitsOf(readSettings(text)).outage).toBe(ms));
});

describe("bounded spend", () => {
  const usage = { input: 700, cached: 200, output: 100, usd: 0.5, estimated: true };
  table({
    "no call starts once the tokens are used, until more are given": {
      plan: checklist("A", "B", "C"),
      flags: { maxTokens: 2000 },
      agent: { work: all(good, { usage }) },
      outcome: {
        verdict: "INCOMPLETE",
        reason: "The plan has used 2,000 tokens, and its limit is 2,000.",
        hints: [/--max-tokens/],
        ticks: ["T1", "T2"],
        usage: { input: 1400, cached: 400, output: 200, usd: 1, estimated: true },
      },
      later: [{ flags: { maxTokens: 2001 }, outcome: { verdict: "COMPLETED" } }],
    },
  });
});

describe("the retry role", () => {
  const agents = { work: ["cheap"], retry: ["strong"], review: ["cheap"], split: ["cheap"] };
  table({
    "takes each attempt after a task's first": {
      plan: checklist("A", "B"),
      settings: { agents },
      agent: { T1: [bad(), bad(), good] },
      outcome: { calls: ["cheap work T1", "strong work T1", "strong work T1", "cheap work T2"] },
    },
  });

  test("is the working agent with its own tuning, and absent unless it is set", () => {
    const roles = (text) => agentsByRole(readSettings(text), undefined, { name: "claude" });
    const { retry } = roles("roles: { work: { agent: codex, model: small, args: [-x] }, retry: { model: large } }");
    expect(retry).toEqual([{ name: "codex", model: "large", args: ["-x"] }]);
    expect(roles("{}").retry).toBeUndefined();
  });
});

describe("a review after a repair", () => {
  const edits = { answer: { edits: [{ path: "T1.txt" }] } };
  const blocker = (problem, location) => all(object(problem, { location }), edits);
  const repairs = { work: ({ task }) => write({ "T1.txt": `by ${task}` }) };
  table({
    "cannot block on untouched code": {
      settings: { review: "final" },
      agent: { ...repairs, review: [object("One", { location: "old.js:1" }), blocker("Two", "old.js:40")] },
      outcome: {
        verdict: "COMPLETED",
        calls: ["work T1", "review", /^work/, "review"],
        remarks: [{ severity: "WARNING", location: "old.js:40", problem: "Two", fix: "Mend it." }],
      },
    },
    "blocks for as long as the earlier blocker stands": {
      settings: { review: "final", cycles: 2 },
      agent: { ...repairs, review: [object("One", { location: "old.js:1" }), blocker("Still so", "old.js:1")] },
      outcome: { verdict: "INCOMPLETE", repairs: [/One/, /Still so/] },
    },
  });

  const lines = (count) => "line\n".repeat(count);
  const edited = editsIn([
    { path: "src/grown.js", before: lines(100), after: lines(101), addedLines: [50] },
    { path: "src/shrunk.js", before: lines(100), after: lines(90), addedLines: [] },
    { path: "src/mended.js", before: lines(100), after: lines(130), addedLines: [1] },
  ]);
  const earlier = ["src/mended.js:60", "lib/old.js:5-9"].map((location) => ({ location, problem: "As before" }));
  test.each([
    ["src/grown.js:55", "BLOCKER"],
    ["/home/me/repo/src/grown.js:45:3", "BLOCKER"],
    ["`grown.js`", "BLOCKER"],
    ["src/grown.js:90", "WARNING"],
    ["src/shrunk.js:1", "BLOCKER"],
    ["src/mended.js:90", "BLOCKER"],
    ["./lib/old.js:7", "BLOCKER"],
    ["lib/old.js:70", "WARNING"],
    ["lib/old.js:70", "BLOCKER", "As before"],
    ["lib/other.js", "WARNING"],
    ["the checkout flow", "BLOCKER"],
    ["", "BLOCKER"],
  ])("a blocker at %j is a %s", (location, severity, problem = "Something new") => {
    expect(converge([{ severity: "BLOCKER", location, problem }], earlier, edited)[0].severity).toBe(severity);
  });
});
