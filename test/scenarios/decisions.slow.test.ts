// What each decision means is policy, in test/core/decisions.test.ts. Here are the commands, and a person's real edits.
import { describe, expect, test } from "vitest";
import { bad, checklist, fail, good, pause, phases, project } from "../support/project.ts";

const dependent = "- [ ] [T1] One\n  Verify: `grep works T1.txt`\n- [ ] [T2] Two\n  Depends: T1\n";

async function blocked(options = {}) {
  const p = project({ plan: dependent, settings: { limits: { retries: 1 } }, agent: { T1: bad() }, ...options });
  expect((await p.work()).code).toBe(3);
  return p;
}

describe("the next run finds a blocker", () => {
  test("an unrelated change grants no attempt; a person's fix is verified with no agent", async () => {
    const p = await blocked();
    p.write({ "other.md": "mine\n" });
    expect([(await p.work()).code, p.calls().length]).toEqual([3, 2]);

    p.write({ "T1.txt": "works\n" });
    expect([(await p.work()).code, p.calls().slice(2)]).toEqual([0, ["work T2"]]);
    expect([(await p.tasks()).T1, p.git("status", "--porcelain", "other.md")]).toEqual([
      "done 2 proven",
      "?? other.md",
    ]);
  });

  test("honest verdict: after --skip-blockers the final gate waits until the task is deleted, and its work can be had back", async () => {
    const p = await blocked();
    expect((await p.work("--skip-blockers")).code).toBe(3);
    expect((await p.pawl("report")).stdout).toMatch(/final checks wait.*delete it from the plan/s);

    expect((await p.pawl("diff", "T1")).stdout).toContain("+BROKEN");
    expect((await p.pawl("restore", "T1")).stdout).toContain("To undo: pawl rewind T1");
    expect(p.read("T1.txt")).toContain("BROKEN");
    await p.pawl("rewind", "T1");
    expect(p.read("T1.txt")).toBeUndefined();

    p.write({ "plan.md": "- [x] [T2] Two\n- [ ] [T3] Three\n" });
    await p.pawl("split", "T3");
    expect([(await p.work()).code, p.calls().slice(3)]).toEqual([0, ["split T3", "work T3a", "work T3b"]]);
    expect((await p.pawl("log", "--task", "T1")).stdout).toContain("T1");
  });
});

test("nothing lost: rewind takes out a task and those after it, and restoring each brings all back, in order", async () => {
  const p = project({ plan: phases(2, 1), agent: { work: 'echo "$PAWL_TASK" >> shared' } });
  await p.work();
  for (const args of [
    ["retry", "T9"],
    ["restore", "P1-T1"],
    ["diff", "T9"],
  ]) {
    expect(await p.pawl(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(args[1]) });
  }
  expect((await p.pawl("stop")).stdout).toContain("nothing to stop");

  expect((await p.pawl("rewind", "P1-T2")).code).toBe(0);
  expect([p.plan().match(/\[[ x]\]|COMPLETED/g), p.read("shared")]).toEqual([["[x]", "[ ]", "[ ]"], "P1-T1\n"]);
  for (const id of ["P1-T2", "P2-T1"]) expect((await p.pawl("restore", id)).code).toBe(0);
  expect([(await p.work()).code, p.calls().slice(3)]).toEqual([0, ["review P2-T1"]]);
  expect([p.git("show", "HEAD:shared"), p.commits().length]).toEqual(["P1-T1\nP1-T2\nP2-T1", 2]);
  expect(p.git("status", "--porcelain")).toBe("");
});

test("decisions that are made at the same moment all hold", async () => {
  const p = project({ plan: checklist("One", "Two", "Three", "Four"), agent: { T1: fail("API Error: 401") } });
  await p.work();
  const decided = await Promise.all(["T1", "T2", "T3"].map((id) => p.pawl("skip", id)));
  expect(decided.map(({ code }) => code)).toEqual([0, 0, 0]);
  await p.work();
  expect(Object.values(await p.tasks())).toEqual(["skipped 0", "skipped 0", "skipped 0", "done 1 checked"]);
  expect(p.calls()).toEqual(["work T1", "work T4"]);
});

describe("during a run", () => {
  const plan = checklist("One", "Two", "Three");
  const agent = { T1: `${pause}; ${good}` };

  test("status works, a second run is refused though the first is suspended, and skip and stop are taken up between attempts", async () => {
    const p = project({ plan, agent });
    const run = await p.startUntilHanging();
    expect(await p.status()).toMatchObject({ verdict: "RUNNING", tasks: [{ state: "running" }, {}, {}] });
    run.child.kill("SIGSTOP");
    expect((await p.work()).code).toBe(6);
    run.child.kill("SIGCONT");
    await Promise.all([p.pawl("skip", "T2"), p.pawl("stop")]);
    p.release();
    expect((await run.ended).code).toBe(4);
    expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "skipped 0", T3: "pending 0" });
    expect([p.commits(), p.calls()]).toEqual([["One"], ["work T1"]]);
  });

  test("an edit is taken in, and keeps the ticks that were made meanwhile", async () => {
    const p = project({ plan, agent, env: { EDITOR: "echo '- [ ] [T4] Four' >>" } });
    const run = await p.startUntilHanging();
    expect((await p.pawl("edit")).stdout).toContain("The run in progress will apply this");
    p.release();
    expect((await run.ended).code).toBe(0);
    expect(p.plan()).toBe(checklist("One", "Two", "Three", "Four").replaceAll("[ ]", "[x]"));
    expect(p.calls()).toHaveLength(4);
  });
});
