// The pawl binary with the real Claude Code. Only the model is scripted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { fastClock, later } from "../support/clock.ts";
import { startModel } from "../support/model-server.ts";
import { startPawl } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { scratch } from "../support/scratch.ts";
import { until } from "../system/support.ts";
import { NO_FINDINGS, ONE_TASK, planRun } from "./runs.ts";

const HELLO = { shell: "echo hello >> greeting.txt" };
const DONE = { text: "Done." };
const attemptsOf = (run) => run.status().tasks.map(({ attempts }) => attempts);

async function withClaude(steps, settings, plan, clock) {
  const model = await startModel(steps);
  const { env } = realAgent("claude", model, { subscription: true });
  return { model, run: planRun({ ...env, ...clock?.env }, settings, plan, clock?.nodeArgs) };
}

const PHASES = `# Plan: Letters

## Phase 1: Vowels [PENDING]

- [ ] [P1-T1] Write a.txt
  Verify: \`grep -q right a.txt\`
- [ ] [P1-T2] Write e.txt

## Phase 2: Consonants [PENDING]

- [ ] [P2-T1] Write b.txt, slowly
- [ ] [P2-T2] Write c.txt
`;

describe.skipIf(lacksAgent("claude"))("Claude Code", () => {
  test("kill anywhere: takes a plan of phases to the end, through a failure and a kill", async () => {
    const write = (name, word = "right") => [{ shell: `echo ${word} > ${name}.txt` }, DONE];
    const { run, model } = await withClaude(
      [
        ...[...write("a"), ...write("e", "wrong"), ...write("e"), NO_FINDINGS],
        { shell: "echo half > b.txt; sleep 600; echo late >> b.txt" },
        ...[{ shell: "echo whole >> b.txt" }, DONE, ...write("c"), NO_FINDINGS],
      ],
      { review: "phase" },
      PHASES,
    );
    const first = run.start();
    await first.reaches(() => existsSync(join(run.root, "b.txt")) && run.read("b.txt"));
    await first.reaches(() => run.all("session-opened").length === 5);
    await first.kill("SIGKILL");
    await until(() => run.processes().length === 0);
    expect(run.status().verdict).toBe("INTERRUPTED");
    const { session } = run.all("session-opened").at(-1);

    await run.work();
    expect(run.all("call-started").filter((call) => call.session)).toMatchObject([{ task: "P2-T1", session }]);
    expect(model.requests[4].text).toContain("a file is misspelt");
    expect(model.requests[8].text).toContain("echo half > b.txt");
    expect(model.requests).toHaveLength(13);
    expect(run.read("b.txt")).toBe("half\nwhole\n");
    expect(run.status().tasks[0].evidence).toBe("proven");
    expect(attemptsOf(run)).toEqual([1, 2, 1, 1]);
    expect(run.read("plan.md").match(/- \[x\]/g)).toHaveLength(4);
    const committed = (commit) => run.git("show", "--format=", "--name-only", commit, "--", "*.txt");
    expect(["HEAD~", "HEAD"].map(committed)).toEqual(["a.txt\ne.txt", "b.txt\nc.txt"]);
    expect(run.git("rev-list", "--count", "HEAD")).toBe("3");
  });

  test("right blame: a 401 and a denied tool each end the run with the fix, and an overflow that it compacts away costs nothing", async () => {
    const model = await startModel([{ error: 401 }]);
    const run = planRun(realAgent("claude", model).env);
    await run.work(5);
    expect(model.requests.length).toBeLessThanOrEqual(2);
    expect(run.status()).toMatchObject({ verdict: "WAITING", hints: [expect.stringContaining("/login")] });

    model.setScript([
      { write: { path: join(scratch(), "greeting.txt"), content: "hello\n" } },
      { text: "I was not allowed." },
    ]);
    await run.work(5);
    const { reason, hints, tasks } = run.status();
    expect(reason).toContain("denied the tool Write");
    expect([hints, tasks[0].attempts]).toEqual([
      [expect.stringMatching(/pawl.yaml: agent: .* allow: \[".*greeting.txt"/)],
      0,
    ]);

    model.setScript([HELLO, { shell: "true" }, { error: "toolong" }, DONE]);
    await run.work();
    expect([run.calls(), attemptsOf(run)]).toEqual([["claude login", "claude worked", "claude worked"], [1]]);
  });

  test("right blame: a protected path ends the run, the setting that is named allows it, and a denial is told", async () => {
    const write = (path) => ({ write: { path, content: "a=1\n" } });
    const { run, model } = await withClaude(
      [write(".npmrc"), { text: "I was not allowed." }],
      {},
      "- [ ] Set npm up\n",
    );
    await run.work(5);
    const { reason, hints } = await run.status();
    expect(reason).toContain("denied the tool Write for .npmrc");

    const { agent } = parse(hints[0].split("pawl.yaml: ")[1]);
    run.write({ "pawl.yaml": JSON.stringify({ ...JSON.parse(run.read("pawl.yaml")), agent, review: "final" }) });
    run.git("commit", "-qm", "Allow it", "pawl.yaml");
    model.setScript([write(".npmrc"), write(".vscode/settings.json"), DONE, NO_FINDINGS]);
    const { code, output } = await startPawl(["work", "plan.md"], run).ended;
    expect([code, run.git("show", "HEAD:.npmrc")], output).toEqual([0, "a=1"]);
    const report = (await startPawl(["report"], run).ended).stdout;
    for (const text of [output, model.requests.at(-1).text, report])
      expect(text).toContain("Write for .vscode/settings.json");
  });

  test("right blame: at default limits, a 529 that outlasts a round of calls is waited out", async () => {
    const clock = fastClock();
    const overloaded = () => (run.all("call-ended").length < 3 ? { error: 529 } : DONE);
    const { run } = await withClaude([HELLO, overloaded], { limits: {} }, ONE_TASK, clock);
    const started = run.start();
    await started.reaches(() => run.all("wait-started").length === 3);
    clock.forward();
    await started.exits(0);
    expect(run.calls()).toEqual([...Array(3).fill("claude outage"), "claude worked"]);
  });

  test("right blame: a 429, and then a 529, that outlast its own retries are waited out", async () => {
    const { run } = await withClaude([HELLO, ...[429, 529].flatMap((error) => Array(3).fill({ error })), DONE]);
    await run.work();
    expect(run.calls()).toEqual(["claude outage", "claude outage", "claude worked"]);
    expect([attemptsOf(run), run.read("greeting.txt")]).toEqual([[1], "hello\n"]);
  });

  test("right blame: a usage limit is slept through to its reset, across a kill", async () => {
    let resetsAt = 0;
    let resumedAt = 0;
    const { run } = await withClaude([
      HELLO,
      () => {
        resetsAt = Math.ceil(Date.now() / 1000) + 4;
        return { error: "limit", headers: { "anthropic-ratelimit-unified-reset": String(resetsAt) } };
      },
      () => {
        resumedAt = Date.now();
        return DONE;
      },
    ]);
    const first = run.start();
    await first.reaches(() => run.all("call-ended")[0]);
    await first.kill("SIGKILL");
    await run.work();
    expect(run.all("call-ended")[0].answer.failure).toMatchObject({ kind: "usage-limit", retryAt: resetsAt * 1000 });
    expect(resumedAt).toBeGreaterThanOrEqual(resetsAt * 1000);
    expect([attemptsOf(run), run.read("greeting.txt")]).toEqual([[1], "hello\n"]);
  });

  test("right blame: a stalled stream is the provider's fault, and a command that outlasts the idle limit is no stall", async () => {
    const clock = fastClock();
    const slow = [{ shell: `${later}; echo world >> greeting.txt` }, DONE];
    const stall = () => {
      if (run.all("call-ended").length > 0) return slow.shift();
      clock.forward();
      return { hang: "mid" };
    };
    const { run } = await withClaude([HELLO, stall], { limits: { backoff: 0, idle: "1m" } }, ONE_TASK, clock);
    await run.work();
    expect([run.calls(), attemptsOf(run)]).toEqual([["claude outage", "claude worked"], [1]]);
    expect([run.all("call-ended")[1].ms > 60_000, run.read("greeting.txt")]).toEqual([true, "hello\nworld\n"]);
  });

  test("bounded spend: --max-cost counts over the plan's life, and only a higher one goes on", async () => {
    const dear = { ...DONE, usage: { output: 100_000 } };
    const { run, model } = await withClaude([HELLO, dear, HELLO, DONE], {}, "- [ ] One\n- [ ] Two\n");
    await run.work(4, "--max-cost", "0.10");
    const { usage, hints, tasks } = run.status();
    expect([usage.usd > 0.1, tasks[0].usage.usd, hints]).toEqual([
      true,
      usage.usd,
      [expect.stringContaining("--max-cost")],
    ]);
    await run.work(4);
    expect([run.calls().length, model.requests.length]).toEqual([1, 2]);
    model.setScript([HELLO, DONE, HELLO, DONE]);
    await run.work(0, "--max-cost", "100");
    expect(attemptsOf(run)).toEqual([1, 1]);
  });

  test("a run says what will be billed before it calls the model", async () => {
    const model = await startModel([DONE]);
    const billed = async (subscription) =>
      (
        await startPawl(["work", "plan.md", "--dry-run"], planRun(realAgent("claude", model, { subscription }).env))
          .ended
      ).stdout;
    expect(await billed(false)).toContain("billed to the API key in ANTHROPIC_API_KEY");
    expect(await billed(true)).toContain("billed to the subscription");
    expect(model.requests).toEqual([]);
  });

  test("right blame: a prompt that stays too long is the task's, which is split", async () => {
    const next = ({ tools, turn }) => {
      if (!tools.includes("Bash")) return { text: "- [ ] Write the first half\n- [ ] Write the second half" };
      if (run.all("task-split").length === 0) return { error: "toolong" };
      return turn === 0 ? HELLO : DONE;
    };
    const { run } = await withClaude([next]);
    await run.work();
    const outOfContext = Array(2).fill("claude out-of-context");
    expect(run.calls()).toEqual([...outOfContext, "claude divided", "claude worked", "claude worked"]);
    expect(run.all("attempt-failed")).toHaveLength(2);
  });
});

describe.skipIf(lacksAgent("claude") || lacksAgent("codex"))("Claude Code and Codex", () => {
  async function withBoth(claudeSteps, codexSteps, settings) {
    const [claude, codex] = [await startModel(claudeSteps), await startModel(codexSteps)];
    const { env } = realAgent("codex", codex, realAgent("claude", claude, { subscription: true }));
    return { claude, codex, run: planRun(env, settings) };
  }

  test("nothing lost: Codex takes over at Claude's usage limit, on the partial work", async () => {
    const rest = [{ shell: "echo world >> greeting.txt" }, DONE];
    const { run, codex } = await withBoth([HELLO, { error: "limit" }], rest, { agent: ["claude", "codex"] });
    await run.work();
    expect(run.calls()).toEqual(["claude usage-limit", "codex worked"]);
    expect(codex.requests[0].text).toContain("Write hello into greeting.txt");
    expect(run.git("show", "HEAD:greeting.txt")).toBe("hello\nworld");
    expect([attemptsOf(run), run.all("wait-started")]).toEqual([[1], []]);
  });

  test("Codex reviews what Claude wrote, each with its own model, and Claude repairs it", async () => {
    const finding = {
      severity: "BLOCKER",
      location: "greeting.txt:1",
      problem: "It greets nobody.",
      fix: "Add a name.",
    };
    const { run, claude, codex } = await withBoth(
      [HELLO, DONE, { shell: "echo world >> greeting.txt" }, DONE],
      [{ text: JSON.stringify({ findings: [finding] }) }, NO_FINDINGS],
      {
        agent: "claude",
        review: "final",
        roles: { work: { model: "writer" }, review: { agent: "codex", model: "critic" } },
      },
    );
    await run.work();
    expect(run.calls().map((call) => call.split(" ").at(-1))).toEqual(["worked", "reviewed", "worked", "reviewed"]);
    expect(codex.requests[0]).toMatchObject({ model: "critic", text: expect.stringContaining("+hello") });
    expect(claude.requests[2]).toMatchObject({ model: "writer", text: expect.stringContaining("It greets nobody.") });
    expect(run.git("show", "HEAD:greeting.txt")).toBe("hello\nworld");
  });
});
