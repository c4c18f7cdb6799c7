import { describe, expect, test } from "vitest";
import { fastClock, later } from "../support/clock.ts";
import { bad, checklist, fail, good, hang, project, say } from "../support/project.ts";

const two = checklist("One", "Two");

describe("a charged failure", () => {
  test("is retried by a fresh agent that is told the first error and what was tried", async () => {
    const p = project({ agent: { T1: [`${bad("no comma")}; echo I used a regex`, good] } });
    expect((await p.work()).code).toBe(0);
    expect(await p.tasks()).toEqual({ T1: "done 2 checked" });
    expect(p.prompt(2)).toMatch(/error: BROKEN: no comma[\s\S]*I used a regex/);
    expect(p.calls()).toHaveLength(2);
  });

  test.each([
    ["crashes", fail("Segmentation fault"), {}],
    ["stalls", `echo started; ${later}; sleep 600`, { idle: "1m" }],
    ["times out", `while :; do echo busy; sleep 0.1; done & ${later}; wait`, { attempt: "1m" }],
  ])("is an agent that %s", async (_, step, limits) => {
    const p = project({ clock: fastClock(), settings: { limits }, agent: { T1: [step, good] } });
    expect((await p.work()).code).toBe(0);
    expect(await p.tasks()).toEqual({ T1: "done 2 checked" });
    expect(p.calls()).toHaveLength(2);
  });

  test("is a check that the work makes hang", async () => {
    const settings = {
      limits: { check: "1m" },
      checks: { task: { test: `if [ -e slow ]; then ${later}; sleep 600; fi` } },
    };
    const p = project({ clock: fastClock(), settings, agent: { T1: ["touch slow", `rm slow; ${good}`] } });
    expect((await p.work()).code).toBe(0);
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "done 2 checked" }, 2]);
  });
});

describe("a second failure", () => {
  const sees = 'ls > "$BOX/seen"';

  test("with the same error goes back to the last good tree, and on to the next agent", async () => {
    const p = project({
      files: { ".claude/solutions/comma.md": "A trailing comma breaks the parser.\n" },
      settings: (command) => ({ agent: [command(), command("other ")] }),
      agent: {
        T1: [`touch junk; ${bad("trailing comma at a.js:3:1")}`, bad("trailing comma at a.js:9:4"), `${sees}; ${good}`],
      },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T1", "other work T1"]);
    expect(p.fromBox("seen")).not.toContain("junk");
    expect(p.prompt(3)).toMatch(/2 attempts have failed[\s\S]*different approach[\s\S]*breaks the parser/);
  });

  test("with a new error goes on from the partial work, until the two alternate", async () => {
    const steps = [
      `touch part; ${bad("apples")}`,
      bad("pears"),
      `${sees}; ${bad("apples")}`,
      `test -e part || ${good}`,
    ];
    const p = project({ agent: { T1: steps } });
    expect((await p.work("--max-retries", "3")).code).toBe(0);
    expect(p.fromBox("seen")).toContain("part");
    expect(p.calls()).toHaveLength(4);
  });

  test("out of context splits the task", async () => {
    const p = project({ agent: { T1: fail("Error: prompt is too long: 250000 tokens > 200000 maximum") } });
    const run = await p.work();
    expect(run.code, run.output).toBe(0);
    expect(p.calls().map((call) => call.split(" ")[0])).toEqual(["work", "work", "split", "work", "work"]);
    expect(p.plan()).toMatch(/\[x\].*Write it.*\n.*\[x\].*First half.*\n.*\[x\].*Second half/);
  });

  test("bounded spend: the parts of a split task are not split again", async () => {
    const p = project({ agent: { work: fail("Error: prompt is too long") } });
    expect((await p.work("--max-blockers", "1")).code).toBe(3);
    expect(p.calls().map((call) => call.split(" ")[0])).toEqual(["work", "work", "split", "work", "work", "work"]);
  });

  test("out of time splits the task too", async () => {
    const p = project({
      clock: fastClock(),
      settings: { limits: { attempt: "1m" } },
      agent: { T1: `${later}; sleep 600` },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.calls().map((call) => call.split(" ")[0])).toEqual(["work", "work", "split", "work", "work"]);
  });
});

describe("when attempts run out", () => {
  test("the work goes to a ref, entries are written, and other tasks go on and are told", async () => {
    const plan = `${two}- [ ] [T3] Three\n  Depends: T1\n`;
    const p = project({ plan, planPath: ".claude/plans/x/plan.md", agent: { T1: bad() } });
    const run = await p.work();
    expect(run.code).toBe(3);
    expect(await p.tasks()).toEqual({ T1: "blocked 3", T2: "done 1 checked", T3: "pending 0" });
    expect(p.calls()).toHaveLength(4);
    expect(p.read("T1.txt")).toBeUndefined();
    expect(p.git("show", "refs/pawl/x/shelved/T1:T1.txt")).toContain("BROKEN");
    expect(p.read(".claude/plans/x/progress.md")).toContain("## BLOCKER: T1");
    expect(p.read(".claude/plans/x/scratchpad.md")).toContain("DEAD-END: T1");
    expect(p.prompt(4)).toContain("T1 (blocked)");
    expect(run.stdout).toMatch(/Error history[\s\S]*pawl work .claude\/plans\/x\/plan.md --from T1[\s\S]*T2 done/);
    expect((await p.pawl("report")).stdout).toMatch(/Needs a person[\s\S]*Blocked: T1/);
  });

  test("bounded spend: an agent that always fails costs three calls, however often the command is repeated", async () => {
    const p = project({ agent: { T1: bad() } });
    for (const _ of [1, 2, 3]) expect((await p.work()).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T1"]);
  });

  test("bounded spend: a kill between attempts grants no more of them", async () => {
    const p = project({ agent: { T1: [bad(), hang, bad(), hang, bad()] } });
    for (const _ of [1, 2]) await (await p.startUntilHanging()).kill();
    expect((await p.work()).code).toBe(3);
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "blocked 3" }, 5]);
  });

  test("no task starts at --max-blockers", async () => {
    const p = project({ plan: checklist("One", "Two", "Three"), agent: { work: bad() } });
    expect((await p.work("--max-blockers", "2", "--max-retries", "0")).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "work T2"]);
  });
});

describe("signals", () => {
  test("BLOCKED blocks at once, and a person's answer reaches the next attempt", async () => {
    const p = project({ plan: two, agent: { T1: [say("PAWL: BLOCKED Which port?"), good] } });
    expect((await p.work()).stdout).toContain("Which port?");
    expect(p.calls()).toEqual(["work T1", "work T2"]);
    await p.pawl("retry", "T1", "Port 81");
    expect((await p.work()).code).toBe(0);
    expect(p.prompt(3)).toContain("Port 81");
    expect(p.calls()).toHaveLength(3);
  });

  test("NEEDS waits for the other task, at no charge, once", async () => {
    const needs = say("PAWL: NEEDS T2");
    const p = project({ plan: two, agent: { T1: [needs, needs, good] } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T2", "work T1", "work T1"]);
    expect((await p.tasks()).T1).toBe("done 2 checked");
  });

  test("RED holds a task, neither ticked nor committed, until the checks are green", async () => {
    const look = 'git log --oneline > "$BOX/log"; cp plan.md "$BOX/plan"';
    const p = project({
      plan: two,
      agent: { T1: `${bad()}; ${say("PAWL: RED tests first")}`, T2: `${look}; echo ok > T1.txt` },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.fromBox("plan")).toBe(two);
    expect(p.fromBox("log").trim().split("\n")).toHaveLength(1);
    expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 1 checked" });
    expect(p.calls()).toHaveLength(2);
  });

  test("RED on the last task is followed by a repair", async () => {
    const plan = `${checklist("Write it")}  Verify: \`grep ok T1.txt\`\n`;
    const p = project({ plan, agent: { T1: `${bad()}; ${say("PAWL: RED on purpose")}`, work: "echo ok > T1.txt" } });
    expect((await p.work()).code).toBe(0);
    expect(p.prompt(2)).toMatch(/checks that will judge it[\s\S]*grep ok T1\.txt/);
    expect(p.calls()).toHaveLength(2);
    expect(p.plan()).not.toContain("[ ]");
  });

  test("RED lasts 15 tasks at most, and then a repair follows", async () => {
    const plan = checklist(...Array.from({ length: 17 }, (_, n) => `Step ${n + 1}`));
    const work = `${bad()}; ${say("PAWL: RED in steps")}`;
    const steps = Object.fromEntries(Array.from({ length: 17 }, (_, n) => [`T${n + 1}`, work]));
    const p = project({ plan, agent: { ...steps, work: say("PAWL: BLOCKED It is too tangled.") } });
    expect((await p.work()).code).toBe(3);
    expect([p.calls().length, p.commits()]).toEqual([16, []]);
    expect(p.prompt(16)).toContain("Make the checks green again");
  });

  test("an agent's word that the whole plan is done ends nothing", async () => {
    const boast = `${good}; ${say("All tasks are complete.\nPAWL: DONE the whole plan")}`;
    const p = project({ plan: checklist("One", "Two", "Three"), agent: { work: boast } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T2", "work T3"]);
  });

  test("a missed contract gets one reminder, and a second miss is a blocker", async () => {
    const p = project({ plan: two, agent: { T1: say("All done!\nPAWL: DONE"), T2: ["true", good] } });
    expect((await p.work()).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T2", "work T2"]);
    expect(p.prompt(2)).toMatch(/Your task[\s\S]*No file has changed/);
    expect(await p.tasks()).toEqual({ T1: "blocked 1", T2: "done 1 checked" });
  });
});
