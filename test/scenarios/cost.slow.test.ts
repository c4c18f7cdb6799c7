// Which tasks share a call, and when a plan is audited, is policy: see test/core/batches.test.ts.
import { expect, test } from "vitest";
import { bad, checklist, good, phases, project, say } from "../support/project.ts";

const all = 'for id in $PAWL_TASKS; do echo "$id works" > "$id.txt"; done';

test("--batch: one call does several tasks, a failure says why they go alone, and a rewind takes out a whole batch", async () => {
  const plan = checklist("A", "B\n  Verify: `test -e T2.txt`", "C", "D", "E");
  const p = project({ plan, agent: { work: all, T4: [`${all}; ${bad()}`, good] } });
  expect(await p.work("--batch", "3")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The check "test" is red'),
  });
  expect(p.calls()).toEqual(["work T1", "review T1", "work T4", "work T4", "work T5"]);
  expect(Object.values(await p.tasks())).toEqual(Array(5).fill("done 1 checked").with(1, "done 1 proven"));
  for (const call of [1, 2]) expect(p.prompt(call)).toContain("T3: C");
  expect(p.commits()).toEqual(["A, and 2 more", "D", "E"]);
  await p.pawl("rewind", "T3");
  expect([p.plan(), p.read("T1.txt")]).toEqual([plan, undefined]);
});

test("a stale plan costs 5 calls, and its checks run no more than for two tasks", async () => {
  const settings = { review: "phase", checks: { task: { test: 'echo >> "$BOX/checks"' } } };
  const p = project({ plan: phases(4, 4), agent: { work: say("PAWL: UNCHANGED it is there") }, settings });
  expect([(await p.work()).code, p.calls().length, p.fromBox("checks").length]).toEqual([0, 5, 3]);
  expect((await p.status()).tasks.map(({ evidence }) => evidence)).toEqual(Array(8).fill("found"));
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
