import { describe, expect, test } from "vitest";
import { bad, checklist, fail, good, pause, phases, project } from "../support/project.ts";

const dependent = "- [ ] [T1] One\n  Verify: `grep works T1.txt`\n- [ ] [T2] Two\n  Depends: T1\n";

async function blocked(options = {}) {
  const p = project({ plan: dependent, settings: { limits: { retries: 1 } }, agent: { T1: bad() }, ...options });
  expect((await p.work()).code).toBe(3);
  return p;
}

describe("the next run finds a blocker", () => {
  test.each([
    ["retry", (p) => p.pawl("retry", "T1").then(() => p.work())],
    ["--from", (p) => p.work("--from", "T1")],
  ])("%s grants N+1 more attempts", async (_, act) => {
    const p = await blocked();
    expect((await act(p)).code).toBe(3);
    expect((await p.work()).code).toBe(3);
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "blocked 4", T2: "pending 0" }, 4]);
  });

  test("a person's fix is verified first, with no agent", async () => {
    const p = await blocked();
    p.write({ "T1.txt": "works\n" });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T2"]);
    expect((await p.tasks()).T1).toBe("done 2 proven");
  });

  test("another change to the tree is verified, and then the task is retried", async () => {
    const p = await blocked();
    p.write({ "other.md": "mine\n" });
    p.script({ T1: good });
    expect((await p.work()).code).toBe(0);
    expect([(await p.tasks()).T1, p.calls().length]).toEqual(["done 3 proven", 4]);
    expect(p.git("status", "--porcelain", "other.md")).toBe("?? other.md");
  });

  test("a tick is taken as claimed", async () => {
    const p = await blocked({ plan: checklist("One") });
    p.write({ "plan.md": p.plan().replace("[ ]", "[x]") });
    expect((await p.work()).code).toBe(0);
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "done 2 claimed" }, 2]);
  });

  test.each([
    ["skip", (p) => p.pawl("skip", "T1").then(() => p.work())],
    ["--skip-blockers", (p) => p.work("--skip-blockers")],
  ])("honest verdict: %s frees its dependants, and the verdict stays BLOCKED", async (_, act) => {
    const p = await blocked();
    expect((await act(p)).code).toBe(3);
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "skipped 2", T2: "done 1 checked" }, 3]);
    p.script({ T1: good });
    await p.pawl("retry", "T1");
    expect((await p.work()).code).toBe(0);
  });

  test("after a skip it says that the final gate waits, and that gate runs once the task is deleted", async () => {
    const p = await blocked();
    await p.work("--skip-blockers");
    expect((await p.pawl("report")).stdout).toMatch(/final checks and review wait.*delete it from the plan/s);
    p.write({ "plan.md": "- [x] [T2] Two\n" });
    expect((await p.work()).code).toBe(0);
    expect((await p.pawl("log", "--task", "T1")).stdout).toContain("T1");
  });

  test("diff shows its work, restore brings that back, and rewind takes it out again", async () => {
    const p = await blocked();
    expect((await p.pawl("diff", "T1")).stdout).toContain("+BROKEN");
    expect((await p.pawl("restore", "T1")).stdout).toContain("To undo: pawl rewind T1");
    expect(p.read("T1.txt")).toContain("BROKEN");
    await p.pawl("rewind", "T1");
    expect(p.read("T1.txt")).toBeUndefined();
    await p.pawl("restore", "T1");
    p.write({ "T1.txt": "works\n" });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T2"]);
  });

  test("split has it divided", async () => {
    const p = await blocked({ plan: checklist("One") });
    await p.pawl("split", "T1");
    expect((await p.work()).code).toBe(0);
    expect(
      p
        .calls()
        .slice(2)
        .map((call) => call.split(" ")[0]),
    ).toEqual(["split", "work", "work"]);
  });
});

test("rewind takes out a task and those after it, and restore undoes that", async () => {
  const p = project({ plan: checklist("One", "Two", "Three") });
  await p.work();
  expect((await p.pawl("rewind", "T2")).code).toBe(0);
  expect(p.plan()).toBe(checklist("One", "Two", "Three").replace("[ ]", "[x]"));
  expect(["T1", "T2", "T3"].map((id) => p.read(`${id}.txt`))).toEqual(["T1 works\n", undefined, undefined]);
  await p.pawl("restore", "T2");
  expect((await p.work()).code).toBe(0);
  expect(p.calls().slice(3)).toEqual(["review T2", "work T3"]);
  expect(p.git("status", "--porcelain")).toBe("?? .claude/");
});

test("a decision that makes no sense is refused, with the reason", async () => {
  const p = project();
  await p.work();
  for (const args of [
    ["retry", "T9"],
    ["retry", "T1"],
    ["restore", "T1"],
    ["diff", "T9"],
  ]) {
    expect(await p.pawl(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(args[1]) });
  }
  expect((await p.pawl("stop")).stdout).toContain("nothing to stop");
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
    expect((await p.pawl("edit")).stdout).toContain("live run");
    p.release();
    expect((await run.ended).code).toBe(0);
    expect(p.plan()).toBe(checklist("One", "Two", "Three", "Four").replaceAll("[ ]", "[x]"));
    expect(p.calls()).toHaveLength(4);
  });
});

test("nothing lost: restoring each rewound task brings all of them back, in order", async () => {
  const p = project({ plan: phases(2, 1), agent: { work: 'echo "$PAWL_TASK" >> shared' } });
  await p.work();
  await p.pawl("rewind", "P1-T2");
  expect(p.plan()).not.toContain("COMPLETED");
  for (const id of ["P1-T2", "P2-T1"]) expect((await p.pawl("restore", id)).code).toBe(0);
  expect([(await p.work()).code, p.calls().slice(3)]).toEqual([0, ["review P2-T1"]]);
  expect([p.git("show", "HEAD:shared"), p.commits().length]).toEqual(["P1-T1\nP1-T2\nP2-T1", 2]);
});

test("a blocked task's restored work must be checked before another's comes back", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { work: bad() } });
  await p.work("--max-retries", "0");
  await p.pawl("restore", "T1");
  expect(await p.pawl("restore", "T2")).toMatchObject({ code: 2, stderr: expect.stringContaining("not been checked") });
});

test("honest verdict: a skip does not clear a block that a retry had lifted", async () => {
  const p = project({ agent: { work: bad() } });
  await p.work("--max-retries", "0");
  for (const kind of ["retry", "skip"]) await p.pawl(kind, "T1");
  expect((await p.work()).code).toBe(3);
});
