import { describe, expect, test } from "vitest";
import { approve, bad, checklist, good, phases, project, say } from "../support/project.ts";

const all = 'for id in $PAWL_TASKS; do echo "$id works" > "$id.txt"; done';
const unchanged = say("PAWL: UNCHANGED it is there");
const finds = (location) =>
  say(JSON.stringify({ findings: [{ severity: "BLOCKER", location, problem: "Not done." }] }));

describe("--batch", () => {
  test("60 small tasks take a fifth of the calls, and each is checked and reviewed", async () => {
    const plan = phases(20, 20, 20).replace("1.2\n", "1.2\n  Verify: `test -e P1-T2.txt`\n");
    const p = project({ plan, agent: { work: all }, settings: { review: "phase" } });
    expect([(await p.work("--batch", "10")).code, p.calls().length, p.commits().length]).toEqual([0, 12, 3]);
    const { "P1-T2": verified, ...others } = await p.tasks();
    expect([verified, ...new Set(Object.values(others))]).toEqual(["done 1 proven", "done 1 checked"]);
    for (const call of [1, 2]) expect(p.prompt(call)).toContain("P1-T10: Write part 1.10");
    await p.pawl("rewind", "P3-T15");
    expect([p.plan().match(/\[ \]/g).length, p.read("P3-T11.txt"), p.read("P3-T10.txt")]).toEqual([
      10,
      undefined,
      "P3-T10 works\n",
    ]);
  });

  test.each([
    ["a red check", { T1: [`${all}; ${bad()}`, good] }, 'The check "test" is red'],
    ["a review that finds one undone", { review: finds("T2") }, "Not done."],
    ["a question", { T1: [`${all}; ${say("PAWL: BLOCKED Which?")}`, good] }, "The agent said: BLOCKED Which?"],
  ])("right blame: after %s they go one at a time, at no charge", async (_, agent, why) => {
    const p = project({ plan: checklist("A", "B"), agent });
    expect(await p.work("--batch", "5")).toMatchObject({ code: 0, stdout: expect.stringContaining(why) });
    expect(p.calls().filter((call) => call.startsWith("work"))).toEqual(["work T1", "work T1", "work T2"]);
    expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 1 checked" });
  });

  test("a long or delicate task goes alone", async () => {
    const plan = checklist("A", "B", "Add a migration", `D\n  ${"Words. ".repeat(100)}`, "E");
    const p = project({ plan, agent: { work: all } });
    await p.work("--batch", "5");
    expect(p.calls()).toEqual(["work T1", "review T1", "work T3", "work T4", "work T5"]);
    expect(p.commits().slice(0, 2)).toEqual(["A, and 1 more", "Add a migration"]);
  });
});

describe("a stale plan", () => {
  test("of 50 tasks costs 5 calls, and its checks run no more than for two", async () => {
    const settings = { review: "phase", checks: { task: { test: 'echo >> "$BOX/checks"' } } };
    const p = project({ plan: phases(10, 10, 10, 10, 10), agent: { work: unchanged }, settings });
    expect([(await p.work()).code, p.calls().length, p.fromBox("checks").length]).toEqual([0, 5, 3]);
    expect((await p.status()).tasks.filter(({ evidence }) => evidence === "found")).toHaveLength(50);
  });

  test.each([
    ["what the audit names, or its own Verify refutes, is worked on", finds("T4"), ["work T4", "work T5"]],
    ["a blocker that names no task clears none", finds("src/a.js:1"), ["work T3", "work T4", "work T5"]],
  ])("earned ticks: %s", async (_, audit, later) => {
    const plan = checklist("A", "B", "C", "D", "E\n  Verify: `test -e T5.txt`");
    const p = project({ plan, agent: { T1: unchanged, T2: unchanged, review: [approve, approve, audit] } });
    expect([(await p.work()).code, p.calls().slice(5)]).toEqual([0, later]);
  });
});

test("a check runs once on a tree, and prompts keep their start and their size", async () => {
  const settings = { checks: { task: { test: 'cat *.txt | cksum >> "$BOX/trees"' } } };
  const p = project({
    plan: phases(...Array(3).fill(10)),
    agent: { work: `${good}; ${say("PAWL: DONE a note")}` },
    settings,
  });
  expect((await p.work()).code).toBe(0);
  const trees = p.fromBox("trees").trim().split("\n");
  expect([trees.length, new Set(trees).size]).toEqual([31, 31]);
  const [early, late] = [p.prompt(10), p.prompt(30)];
  expect(late.length / early.length).toBeLessThan(1.1);
  expect(late.startsWith(early.slice(0, early.indexOf("## Notes") >>> 0).split("## Phase")[0])).toBe(true);
});
