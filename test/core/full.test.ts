import { describe, expect } from "vitest";
import {
  all,
  approve,
  bad,
  decide,
  edit,
  fail,
  good,
  object,
  phases,
  removeTest,
  retry,
  say,
  script,
  table,
  times,
  write,
} from "./scripted/table.ts";

const feature = "Add a greeting";
const yes = { yes: true, review: "final" };
const WHOLE = ["discover", "plan", "work T1", "review", "compound"];
const pass = decide({ kind: "approve" });
const revise = (comment) => decide({ kind: "revise", comment });
const awaiting = (stage, lines) => expect.objectContaining({ stage, lines });

describe("approvals", () => {
  const plan = "- [ ] [T1] Write it\n  Verify: `test -e T1.txt`\n  Allow: tests\n- [ ] [T2] Run `./true`\n";
  const allowing = {
    feature,
    files: { "a.test.js": "a test" },
    agent: { plan: say("- [ ] [T1] Drop it\n  Allow: tests\n"), T1: removeTest() },
  };

  table({
    "discovery and the plan each wait for a person": {
      feature,
      settings: { review: "final" },
      outcome: {
        verdict: "WAITING",
        calls: ["discover"],
        gate: awaiting("discovery", ["Complexity: 4", "Depth: quick"]),
      },
      later: [
        { outcome: { verdict: "WAITING", calls: ["discover"], hints: [/pawl approve/, /pawl revise/] } },
        { person: [pass], run: false, outcome: { verdict: "INCOMPLETE", gate: undefined } },
        { outcome: { verdict: "WAITING", calls: ["discover", "plan"], gate: awaiting("plan", ["T1 Write it"]) } },
        { person: [pass], outcome: { verdict: "COMPLETED", calls: WHOLE, lesson: { skipped: "nothing new" } } },
        { outcome: { verdict: "COMPLETED", calls: WHOLE } },
      ],
    },
    "a draft goes back with a comment, but not with an empty one": {
      feature,
      later: [
        { person: [revise(" ")], outcome: { calls: ["discover"], refusals: ["The comment is empty."] } },
        { person: [revise("Look again")], outcome: { verdict: "WAITING", calls: ["discover", "discover"] } },
      ],
    },
    "every command and permission of the plan is shown, and none runs before it is approved": {
      feature,
      agent: { plan: say(`${plan}\n## Validation Commands\n\n- \`make lint\`\n`) },
      later: [
        { person: [pass] },
        {
          person: [edit({ "mine.txt": "An edit makes the baseline due." })],
          outcome: {
            verdict: "WAITING",
            checked: ["baseline final"],
            gate: awaiting("plan", [
              "T1 Write it",
              "  Verify: test -e T1.txt",
              "  Allow: tests",
              "T2 Run `./true`",
              "  Runs: ./true",
              "Also runs: make lint",
            ]),
          },
        },
      ],
    },
    "where nobody has the clone, approval is a reply": {
      feature,
      settings: { byReply: true },
      outcome: { hints: [], gate: expect.objectContaining({ approve: 'reply "approve" on the issue' }) },
    },
    "no brute force: an Allow: that --yes passed still gets a second opinion": {
      ...allowing,
      settings: yes,
      outcome: { calls: ["discover", "plan", "work T1", "review T1", "review", "compound"] },
    },
    "an Allow: that a person passed needs none": {
      ...allowing,
      settings: { review: "final" },
      later: [{ person: [pass] }, { person: [pass], outcome: { calls: WHOLE } }],
    },
  });
});

table({
  "bounded spend: a planner that twice gives no plan is a blocker, until a person asks again": {
    feature,
    settings: yes,
    agent: { plan: [say(""), fail("crash"), say("- [ ] [T1] Write it\n")] },
    outcome: { verdict: "BLOCKED", reason: /There is no plan/ },
    later: [
      { outcome: { verdict: "BLOCKED", calls: ["discover", "plan", "plan"] } },
      { person: [retry("gate")], outcome: { verdict: "COMPLETED" } },
    ],
  },
  "given a plan, it plans nothing, and reviews the last phase once, after the final checks": {
    plan: phases(1, 1),
    brief: {},
    settings: { review: "phase", retries: 3 },
    agent: { "P2-T1": [bad("a"), bad("b"), bad("c"), good] },
    outcome: {
      calls: ["work P1-T1", "review", ...times(4, "work P2-T1"), "review", "compound"],
      commits: ["P1-T1", "P2-T1"],
    },
  },
  "honest verdict: a person's edit voids the verification and the review": {
    feature,
    settings: yes,
    later: [
      { person: [edit({ "later.txt": "Mine." })], outcome: { verdict: "COMPLETED", calls: [...WHOLE, "review"] } },
    ],
  },
  "bounded spend: findings become tasks until the cycles run out": {
    feature,
    settings: yes,
    agent: { review: object("It is rude.") },
    flags: { cycles: 1 },
    outcome: {
      verdict: "INCOMPLETE",
      error: /It is rude/,
      calls: ["discover", "plan", "work T1", "review", "work T2", "review"],
    },
    later: [
      {
        person: [script({ review: approve })],
        outcome: { verdict: "COMPLETED", calls: [...times(6, /./), "work T3", "review", "compound"] },
      },
    ],
  },
  "a lesson is committed, and needs no second review": {
    feature,
    settings: yes,
    agent: { compound: say("Write the file first.") },
    outcome: {
      calls: WHOLE,
      lesson: { path: "lesson.md" },
      committed: { "T1.txt": "works", "lesson.md": "Write the file first." },
    },
  },
  "a lesson that cannot be had fails nothing": {
    feature,
    settings: yes,
    agent: { compound: all(write({ stray: "" }), say("A lesson.")) },
    outcome: { verdict: "COMPLETED", lesson: { skipped: /twice gave no usable reply/ } },
  },
});
