import { describe } from "vitest";
import { all, edit, good, idle, retry, say, skip, split, table, times, write } from "./scripted/table.ts";

const step = (name, more) => ({ prompt: `Do ${name}.`, produces: `${name}.txt`, ...more });
const pipeline = (steps, row) => ({
  path: "team.yaml",
  plan: JSON.stringify({ steps }),
  checks: {},
  settings: { commit: "never" },
  ...row,
});
const summed = { a: step("a"), b: step("b"), sum: step("sum", { needs: ["a", "b"] }) };

describe("a pipeline", () => {
  table({
    "runs once, and again for a file that is gone or with --again": pipeline(summed, {
      flags: { jobs: 2 },
      outcome: { verdict: "COMPLETED", waves: ["a b"], commits: [], resume: "pawl team team.yaml" },
      later: [
        { outcome: { verdict: "COMPLETED", calls: ["work a", "work b", "work sum"] } },
        { person: [edit({ "sum.txt": undefined })], outcome: { calls: ["work a", "work b", "work sum", "work sum"] } },
        { flags: { again: true }, outcome: { verdict: "COMPLETED", calls: times(7, /^work/) } },
      ],
    }),
    "earned ticks: a fluent reply is no artifact, and the agent is reminded once": pipeline(
      { a: step("a") },
      {
        agent: { a: [say("PAWL: DONE"), good] },
        outcome: { calls: ["work a", "work a"], tasks: { a: "done 1 checked" } },
      },
    ),
    "honest verdict: a second miss blocks, those that need it wait, and a skip leaves the gap": pipeline(summed, {
      agent: { a: [idle, idle, good] },
      outcome: { verdict: "BLOCKED", calls: ["work a", "work a", "work b"], blocks: { a: /a.txt does not exist/ } },
      later: [
        {
          person: [split("a"), skip("a")],
          outcome: {
            verdict: "BLOCKED",
            calls: ["work a", "work a", "work b", "work sum"],
            refusals: [/step of a pipeline/],
          },
        },
        // The summary was written without that step, so it is written again.
        { person: [retry("a")], outcome: { verdict: "COMPLETED", calls: [...times(4, /./), "work a", "work sum"] } },
      ],
    }),
    "honest verdict: a step that undoes an earlier one's check blocks, and gets no repair": pipeline(
      { a: step("a", { check: "test -e note" }), b: step("b") },
      {
        agent: { a: all(good, write({ note: "" })), b: all(good, write({ note: undefined })) },
        outcome: { verdict: "BLOCKED", reason: /A later step undid an earlier one/, repairs: [] },
      },
    ),
  });
});
