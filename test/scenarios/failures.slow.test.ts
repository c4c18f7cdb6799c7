// What follows a failure is policy, in test/core/failures.test.ts. Here are real failures, and what agents are told of them.
import { expect, test } from "vitest";
import { fastClock, later } from "../support/clock.ts";
import { bad, CHECK, checklist, fail, good, hang, project, say } from "../support/project.ts";

const kindsOf = async (p) =>
  (await p.events()).flatMap(({ type, data }) => (type === "attempt-failed" ? data.failure.diagnosis.kind : []));

test("a red check, a crash, a stall and a check that hangs are each charged, and the retry is told why", async () => {
  const p = project({
    plan: checklist("Red", "Crash", "Stall", "Hang"),
    clock: fastClock(),
    settings: {
      limits: { idle: "1m", check: "1m" },
      checks: { task: { test: `if [ -e slow ]; then ${later}; sleep 600; fi; ${CHECK}` } },
    },
    agent: {
      T1: [`${bad("no comma")}; echo I used a regex`, good],
      T2: [fail("Segmentation fault"), good],
      T3: [`echo started; ${later}; sleep 600`, good],
      T4: ["touch slow", `rm slow; ${good}`],
    },
  });
  expect([(await p.work()).code, p.calls().length]).toEqual([0, 8]);
  expect(Object.values(await p.tasks())).toEqual(Array(4).fill("done 2 checked"));
  expect(await kindsOf(p)).toEqual([expect.any(String), "crash", "stall", "timeout"]);
  expect(p.prompt(2)).toMatch(/error: BROKEN: no comma[\s\S]*I used a regex/);
});

test("an agent that runs out of time or context is charged, and twice splits the task", async () => {
  const p = project({
    clock: fastClock(),
    settings: { limits: { attempt: "1m" } },
    agent: {
      T1: [
        `while :; do echo busy; sleep 0.1; done & ${later}; wait`,
        fail("Error: prompt is too long: 250000 tokens > 200000 maximum"),
      ],
    },
  });
  const run = await p.work();
  expect([run.code, await kindsOf(p)], run.output).toEqual([0, ["out-of-time", "out-of-context"]]);
  expect(p.calls()).toEqual(["work T1", "work T1", "split T1", "work T1a", "work T1b"]);
  expect(p.plan()).toMatch(/\[x\].*Write it.*\n.*\[x\].*First half.*\n.*\[x\].*Second half/);
});

test("the same error twice goes back to the last good tree, and on to the next agent, with advice", async () => {
  const p = project({
    files: { ".claude/solutions/comma.md": "A trailing comma breaks the parser.\n" },
    settings: (command) => ({ agent: [command(), command("other ")] }),
    agent: {
      T1: [
        `touch junk; ${bad("trailing comma at a.js:3:1")}`,
        bad("trailing comma at a.js:9:4"),
        `ls > "$BOX/seen"; ${good}`,
      ],
    },
  });
  expect([(await p.work()).code, p.calls()]).toEqual([0, ["work T1", "work T1", "other work T1"]]);
  expect(p.fromBox("seen")).not.toContain("junk");
  expect(p.prompt(3)).toMatch(/2 attempts have failed[\s\S]*different approach[\s\S]*breaks the parser/);
});

test("bounded spend: kills grant no attempts; when those run out the work goes to a ref, and other tasks are told", async () => {
  const p = project({
    plan: `${checklist("One", "Two", "Three")}  Depends: T1\n`,
    planPath: ".claude/plans/x/plan.md",
    agent: { T1: [bad(), hang, bad(), hang, bad()] },
  });
  for (const _ of [1, 2]) await (await p.startUntilHanging()).kill();
  const run = await p.work();
  expect([run.code, p.calls().length]).toEqual([3, 6]);
  expect(await p.tasks()).toEqual({ T1: "blocked 3", T2: "done 1 checked", T3: "pending 0" });
  expect(p.read("T1.txt")).toBeUndefined();
  expect(p.git("show", "refs/pawl/x/shelved/T1:T1.txt")).toContain("BROKEN");
  expect(p.read(".claude/plans/x/progress.md")).toContain("## BLOCKER: T1");
  expect(p.read(".claude/plans/x/scratchpad.md")).toContain("DEAD-END: T1");
  expect(p.prompt(6)).toContain("T1 (blocked)");
  expect(run.stdout).toMatch(/Error history[\s\S]*pawl work .claude\/plans\/x\/plan.md --from T1[\s\S]*T2 done/);
  expect((await p.pawl("report")).stdout).toMatch(/Needs a person[\s\S]*Blocked: T1/);
});

test("the agent hears a reminder, the checks that judge a repair, and a person's answer to its question", async () => {
  const p = project({
    plan: checklist("Ask", "Idle", "Red\n  Verify: `grep ok T3.txt`"),
    agent: {
      T1: [say("PAWL: BLOCKED Which port?"), good],
      T2: [say("All done!\nPAWL: DONE"), good],
      T3: `${bad()}; ${say("PAWL: RED on purpose")}`,
      T4: 'git log --oneline > "$BOX/log"; cp plan.md "$BOX/plan"; echo ok > T3.txt',
    },
  });
  expect((await p.work()).stdout).toContain("Which port?");
  expect(p.calls()).toEqual(["work T1", "work T2", "work T2", "work T3", "work T4"]);
  expect(p.prompt(3)).toMatch(/Your task[\s\S]*No file has changed/);
  expect(p.prompt(5)).toMatch(/Make the checks green again[\s\S]*checks that will judge it[\s\S]*grep ok T3\.txt/);
  // The held task was neither ticked nor committed.
  expect([p.fromBox("plan"), p.fromBox("log")]).toEqual([
    expect.stringContaining("[ ] [T3]"),
    expect.not.stringContaining("Red"),
  ]);

  await p.pawl("retry", "T1", "Port 81");
  expect([(await p.work()).code, p.calls().length]).toEqual([0, 6]);
  expect(p.prompt(6)).toContain("Port 81");
  expect(p.plan()).not.toContain("[ ]");
});
