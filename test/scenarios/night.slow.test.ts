import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { deadlineOf } from "../../src/cli/until.ts";
import { runPlans } from "../../src/commands/run-plans.ts";
import { planSlug } from "../../src/plan/locate.ts";
import { statusOf } from "../support/library.ts";
import { bad, CHECK, checklist, fail, good, hang, isAlive, phases, project, say, until } from "../support/project.ts";
import { isWaiting, waitsIn } from "../support/staying.ts";

const asks = `echo half > draft; ${say("I recommend CSV.\nPAWL: BLOCKED CSV or JSON?")}`;

describe("--stay", () => {
  test("kill anywhere: waits through a kill, leaves a person's edits theirs, and goes on from the first answer", async () => {
    const p = project({ agent: { T1: [asks, `test -e draft && ${good}`] } });
    const first = p.start("work", "--stay");
    await isWaiting(first);
    expect(await p.status()).toMatchObject({ verdict: "BLOCKED", reserved: "stay" });
    expect(first.seen.output).toMatch(/It said: I recommend CSV\.[\s\S]*Next: pawl retry T1 "your answer"/);
    expect((await p.work()).code).toBe(6);
    await first.kill();

    const answers = await Promise.all(["CSV\nwith a header", "JSON"].map((text) => p.pawl("retry", "T1", text)));
    expect(answers.map(({ code }) => code).sort()).toEqual([0, 2]);
    expect(answers.find(({ code }) => code === 2).stderr).toContain("T1 is already answered");
    expect((await p.status()).pendingDecisions).toHaveLength(1);
    expect((await p.pawl("withdraw")).stdout).toContain("Withdrawn: retry T1");

    const second = p.start("work", "--stay");
    await isWaiting(second);
    p.write({ "mine.md": "Mine." });
    await p.pawl("retry", "T1", "CSV\nwith a header");
    expect([(await second.ended).code, p.calls()]).toEqual([0, ["work T1", "work T1"]]);
    expect(p.prompt(2)).toMatch(/I recommend CSV\.[\s\S]*CSV or JSON\?[\s\S]*CSV\nwith a header[\s\S]*partial work/);
    expect([p.git("status", "--porcelain", "mine.md"), p.git("show", "HEAD:draft")]).toEqual(["?? mine.md", "half"]);
  });

  test("--detach returns once the run has begun, a tick wakes it, and `pawl stop` ends it", async () => {
    const p = project({ plan: checklist("Ask", "Next\n  Depends: T1"), agent: { work: asks } });
    expect(await p.pawl("work", "missing.md", "--detach")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("missing.md"),
    });
    const { pid, log } = JSON.parse((await p.pawl("work", "--stay", "--detach", "--json", "--from", "T1")).stdout);
    onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
    const waits = (times) => until(() => waitsIn(readFileSync(log, "utf8")) >= times);
    await waits(1);
    p.write({ "plan.md": p.plan().replace("[ ]", "[x]") });
    await waits(2);
    expect(JSON.parse(p.read(`.git/pawl/plans/${planSlug("plan.md")}/command.json`)).args).toEqual([
      "work",
      "--stay",
      "plan.md",
    ]);
    await p.pawl("stop");
    await until(() => !isAlive(pid));
    expect([p.calls(), (await p.status()).pendingDecisions]).toEqual([["work T1", "work T2"], []]);
  });
});

describe("several plans", () => {
  const files = { "b.md": "- [ ] [B1] Second\n", "c.md": "- [ ] [C1] Third\n" };
  const all = ["work", "plan.md", "b.md", "c.md"];

  test("nothing lost: one that stops short leaves no work under the next, and gets it back later", async () => {
    const seen = 'ls > "$BOX/seen-$PAWL_TASK"';
    const p = project({
      plan: phases(2),
      files,
      agent: {
        "P1-T2": [`echo half > part; ${fail("401 invalid x-api-key")}`, good],
        B1: [`${good}; ${hang}`, `${seen}; ${good}`],
      },
    });
    expect([(await p.pawl(...all, "typo.md")).code, p.calls()]).toEqual([2, []]);
    const killed = p.start(...all);
    await until(() => p.fromBox("hanging"), killed);
    await killed.kill();
    p.script({ "P1-T2": fail("401 invalid x-api-key") });

    const run = await p.pawl(...all);
    expect([run.code, p.commits()]).toEqual([5, ["Second", "Third"]]);
    expect(p.fromBox("seen-B1")).not.toMatch(/P1-T1|part/);
    expect(run.stdout).toMatch(/3 plans\n +WAITING +plan.md.*\n.*Next: .*\n +COMPLETED +b.md.*\n +COMPLETED +c.md/);

    p.script({ "P1-T2": good });
    expect((await p.pawl(...all)).code).toBe(0);
    expect(p.calls().filter((call) => /P1-T1|C1/.test(call))).toEqual(["work P1-T1", "work C1"]);
    expect([
      p.git("show", "HEAD:part"),
      p.git("show", "HEAD:P1-T1.txt"),
      p.git("status", "--porcelain", "-uno"),
    ]).toEqual(["half", "P1-T1 works", ""]);
  });

  test("earned ticks: an agent's tick in another plan is undone, also after a kill, and its other edits stay", async () => {
    const tick = (plan) => `sed 's/\\[ \\]/[x]/' ${plan} > "$BOX/ticked"; cp "$BOX/ticked" ${plan}`;
    const p = project({
      files,
      agent: { T1: `${good}; ${tick("b.md")}; echo Mind the gap. >> b.md`, B1: [`${tick("c.md")}; ${hang}`, good] },
    });
    const killed = p.start(...all);
    await until(() => p.fromBox("hanging"), killed);
    await killed.kill();
    expect(p.git("show", "HEAD:b.md")).toBe("- [ ] [B1] Second\nMind the gap.");
    expect((await statusOf(p, "c.md")).tasks).toMatchObject([{ state: "pending" }]);
    expect([(await p.pawl(...all)).code, p.calls()]).toEqual([0, ["work T1", "work B1", "work B1", "work C1"]]);
    expect(p.git("show", "HEAD~:c.md")).toBe("- [ ] [C1] Third");
  });

  test("bounded spend: a blocked repair gets no fresh attempts because its red work was set aside", async () => {
    const p = project({
      files,
      settings: { limits: { retries: 0 } },
      agent: { T1: `${bad()}; ${say("PAWL: RED tests first")}` },
    });
    for (const _ of [1, 2]) expect((await p.pawl("work", "plan.md", "b.md")).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "work T2", "work B1"]);
  });

  test("a red final gate does not hold up the next, and commands that name no plan point to it", async () => {
    const p = project({
      files,
      settings: { checks: { task: { quick: "true" }, final: { test: CHECK } }, limits: { retries: 0 } },
      agent: { T1: bad(), B1: `${good}; echo mended > T1.txt` },
    });
    expect((await p.pawl("work", "plan.md", "b.md")).stdout).toMatch(/BLOCKED +plan.md.*\n.*\n +COMPLETED +b.md/);
    expect((await p.pawl("status")).stdout).toContain("Another plan is waiting: pawl status plan.md");
    expect((await p.pawl("retry", "T2")).stderr).toContain("For another, add --plan plan.md");
    expect((await p.pawl("retry", "T2", "--plan", "plan.md")).stdout).toContain("pawl skip T2 --plan plan.md");
  });

  test("bounded spend: they share one limit, which a restart without the flag does not lift", async () => {
    const p = project({ files });
    const limits = [];
    const worker = {
      ...{ name: "paid", resumes: false, reportsCost: true, inspect: async () => ({ installed: true, warnings: [] }) },
      async call({ env, maxUsd }) {
        limits.push(maxUsd);
        p.write({ [env.PAWL_TASK]: "done" });
        return { end: "replied", reply: "", denials: [], usage: { input: 0, cached: 0, output: 0, usd: 3 } };
      },
    };
    const run = (more) => runPlans({ plans: all.slice(1), cwd: p.root, env: p.env, worker, ...more });
    for (const statuses of [await run({ maxCost: 5 }), await run()]) {
      expect(statuses.map(({ verdict }) => verdict)).toEqual(["COMPLETED", "COMPLETED", "INCOMPLETE"]);
      expect([limits, statuses[2].reason]).toEqual([[5, 2], "The queue has cost $6.00, and its limit is $5.00."]);
    }
  });

  test("bounded spend: --until holds for them all", async () => {
    const p = project({ files });
    expect([(await p.pawl(...all, "--until", "0s")).code, p.calls()]).toEqual([4, []]);
  });
});

test("rewind and restore show what they would change, and say which task comes back first", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { work: 'echo "$PAWL_TASK" >> shared' } });
  await p.work();
  const { stdout } = await p.pawl("rewind", "T1", "--dry-run");
  expect([stdout, p.read("shared")]).toEqual([
    expect.stringMatching(/T1 One\n.*T2 Two\n {2}shared\n1 file/),
    "T1\nT2\n",
  ]);
  await p.pawl("rewind", "T1");
  expect((await p.pawl("restore", "T2")).stderr).toContain("Restore that first: pawl restore T1");
});

test("an answer reaches the split of its task, the parts and the second opinion on one", async () => {
  const p = project({ agent: { work: [asks, say("PAWL: UNCHANGED it is there"), good] } });
  await p.work();
  await p.pawl("retry", "T1", "Use TSV");
  await p.pawl("split", "T1");
  await p.work();
  const told = p.calls().filter((_, at) => p.prompt(at + 1).includes("Use TSV"));
  expect(told.map((call) => call.split(" ")[0])).toEqual(["split", "work", "review", "work"]);
});

test("a hint for the gate reaches its review and its repair", async () => {
  const finding = say(
    '{"findings":[{"severity":"BLOCKER","location":"T1.txt:1","problem":"Leak.","fix":"Close it."}]}',
  );
  const p = project({
    settings: { review: "final" },
    agent: { review: ["echo no", "echo no", finding, say('{"findings":[]}')] },
  });
  expect((await p.work()).stdout).toContain("Next: pawl retry gate");
  await p.pawl("retry", "gate", "mind the handles");
  expect((await p.work()).code).toBe(0);
  expect([4, 5].map((call) => p.prompt(call).includes("mind the handles"))).toEqual([true, true]);
});

test.for([
  ["8h", "2030-01-02T06:30"],
  ["1h 30m", "2030-01-02T00:00"],
  ["07:00", "2030-01-02T07:00"],
  ["7am", "2030-01-02T07:00"],
  ["11:15 PM", "2030-01-01T23:15"],
  ["8", undefined],
  ["25:00", undefined],
])("at 22:30, --until %s means %s", ([text, meant]) => {
  const deadline = () => deadlineOf(text, new Date("2030-01-01T22:30"));
  if (meant) expect(deadline()).toBe(new Date(meant).getTime());
  else expect(deadline).toThrow("time of day or a length");
});
