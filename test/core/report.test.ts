import { describe, expect, test } from "vitest";
import { admissionsIn } from "../../src/core/admissions.ts";
import { planReport } from "../../src/report/document.ts";
import { toMarkdown } from "../../src/report/markdown.ts";
import {
  all,
  approve,
  bad,
  checklist,
  crash,
  editPlan,
  fail,
  good,
  object,
  phases,
  retry,
  say,
  table,
  times,
  World,
} from "./scripted/table.ts";

describe("finished work is reviewed though another task is blocked", () => {
  const asks = say("PAWL: BLOCKED Which one?");
  const row = (agent, more) => ({
    plan: checklist("One", "Two"),
    settings: { review: "phase" },
    agent: { T1: [asks, good], ...agent },
    ...more,
  });
  const calls = ["work T1", "work T2", "review"];

  table({
    "once, and the blocked task has its own review later": row(
      {},
      {
        outcome: { verdict: "BLOCKED", calls, commits: ["T2"], unreviewed: [] },
        later: [
          { outcome: { verdict: "BLOCKED", calls } },
          { person: [retry("T1")], outcome: { verdict: "COMPLETED", calls: [...calls, "work T1", "review"] } },
        ],
      },
    ),
    "and not again when that task is deleted": row(
      {},
      { later: [{ person: [editPlan(() => "- [x] [T2] Two\n")], outcome: { verdict: "COMPLETED", calls } }] },
    ),
    "a blocker is repaired, committed and reviewed again": row(
      { review: [object("It is hard-coded."), approve] },
      { outcome: { verdict: "BLOCKED", calls: [...calls, "work T3", "review"], commits: ["T2", "T3"] } },
    ),
    "with phases and one review at the end": {
      plan: phases(1, 1),
      settings: { review: "final" },
      agent: { "P1-T1": asks, review: [object("No."), approve] },
      outcome: { calls: ["work P1-T1", "work P2-T1", "review", "work P2-T2", "review"], commits: ["P2-T1", "P2-T2"] },
    },
    "at the limit of blockers": {
      plan: checklist("One", "Two", "Three"),
      settings: { review: "final", blockers: 1 },
      agent: { T2: asks },
      outcome: { verdict: "BLOCKED", calls },
    },
    "bounded spend: its repairs are the final gate's": row(
      { review: object("No.") },
      {
        settings: { review: "phase", cycles: 1 },
        later: [{ outcome: { verdict: "BLOCKED", calls: [...calls, "work T3", "review"], reason: /limit of 1/ } }],
      },
    ),
    "kill anywhere: a crash does not lose it": row(
      { review: [crash, approve] },
      { later: [{ outcome: { verdict: "BLOCKED", calls: [...calls, "review"], unreviewed: [] } }] },
    ),
    "one that gives no reply can be asked for again": row(
      { review: [...times(2, fail("crash")), approve] },
      {
        outcome: { verdict: "BLOCKED", unreviewed: ["T2 Two"] },
        later: [{ person: [retry("gate")], outcome: { calls: [...calls, "review", "review"], unreviewed: [] } }],
      },
    ),
    "but not when nothing is finished": row({ T2: asks }, { outcome: { calls: ["work T1", "work T2"] } }),
    "nor when review is off, nor by a run that only finds the block, as after an upgrade": row(
      {},
      {
        flags: { review: "never" },
        outcome: { calls: ["work T1", "work T2"], unreviewed: [] },
        later: [{ outcome: { verdict: "BLOCKED", calls: ["work T1", "work T2"], unreviewed: ["T2 Two"] } }],
      },
    ),
  });
});

describe("an admission", () => {
  test.each([
    "I did not write tests.",
    "I didn’t run the migration, because there is no database.",
    "I haven't been able to verify it in a browser.",
    "I was unable to reproduce the timeout.",
    "Added the route, but couldn't test the redirect.",
    "I hard-coded the tax rate for now.",
    "I've skipped the Windows case.",
    "The retry path is still untested.",
    "Pagination is not implemented yet.",
    "sendMail is just a stub.",
    "No tests were added.",
    "Not done: the export. It needs a key.",
  ])("is found: %s", (words) => {
    expect(admissionsIn(`I added the cart.\n- ${words}\nPAWL: DONE`)).toEqual([words]);
  });

  test.each([
    "All 12 tests pass, and none is skipped.",
    "I did not change the public API.",
    "I didn't need to touch the schema.",
    "The parser did not handle tabs, so I fixed it.",
    "I replaced the hard-coded rate with a setting.",
    "Not done: nothing.",
    "```\n// I did not write tests.\n```",
  ])("is not found: %s", (words) => {
    expect(admissionsIn(words)).toEqual([]);
  });

  test("is one sentence, also in the signal's note, and there are only so many", () => {
    expect(admissionsIn("It works. I did not add docs. Bye.\n**PAWL: DONE did not write tests**")).toEqual([
      "I did not add docs.",
      "did not write tests",
    ]);
    const many = admissionsIn(Array.from({ length: 9 }, (_, n) => `I skipped ${n} ${"x".repeat(999)}`).join("\n"));
    expect(many.map(({ length }) => length)).toEqual(times(5, 301));
  });
});

describe("the report", () => {
  function reportOf(row, change) {
    const world = new World(row);
    world.run();
    return toMarkdown(planReport(world.status(), { change, tasks: new Map() }));
  }

  test("gives each reason for a retry once, and the admissions of work that was kept", () => {
    const report = reportOf({
      plan: checklist("One", "Two"),
      agent: {
        T1: [all(bad("a comma"), say("I skipped the docs.")), fail("crash"), all(good, say("I did not write tests."))],
        T2: all(bad("a brace"), say("I skipped it all.")),
      },
    });
    expect(report).toContain(
      '### What the agent admitted\n\n- T1: "I skipped the docs." (in attempt 1 of 3)\n- T1: "I did not write tests."\n\n',
    );
    expect(report).toMatch(/### T1 One\n\n- Retried: the check "test" failed: .*a comma\n- Retried: .*crash.*\n\n/);
    expect(report).toMatch(/### T2 Two\n\n- Retried: the check "test" failed: .*a brace\n\n/);
  });

  test("says what is not committed, and keeps many commits from pushing the rest down", () => {
    const files = [{ path: "a", added: 3, removed: 1 }];
    const commits = times(11, { commit: "c".repeat(40), subject: "One" });
    const report = reportOf({}, { branch: null, commits, files, uncommitted: files });
    expect(report).toContain(
      "A detached HEAD: 11 commits, +3 −1 in 1 file. Of that, not committed: +3 −1 in 1 file.\n\n#",
    );
    expect(report).toMatch(/## Commits\n(\n- ccccccc One){11}$/);
  });
});
