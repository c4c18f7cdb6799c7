import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fastClock, later } from "../support/clock.ts";
import { bad, CHECK, checklist, fail, good, hang, phases, project, until } from "../support/project.ts";
import { writeFiles } from "../support/scratch.ts";

const twoAgents = (command) => ({ agent: [command(), command("other ")] });
const limit = (inSeconds) => `echo "Claude AI usage limit reached|$(($(date +%s) + ${inSeconds}))" >&2; exit 1`;

describe("right blame: the provider", () => {
  test.each(["API Error: 429 rate_limit_error", "API Error: 529 overloaded", "read ECONNRESET"])(
    "%s is waited out",
    async (error) => {
      const p = project({ agent: { T1: [fail(error), fail(error), good] } });
      expect((await p.work()).code).toBe(0);
      expect(await p.tasks()).toEqual({ T1: "done 1 checked" });
      expect(p.calls()).toHaveLength(3);
    },
  );

  test("the pauses in an outage are `backoff`, and then twice that", async () => {
    const down = fail("API Error: 529");
    const p = project({ settings: { limits: { backoff: "70ms" } }, agent: { T1: [down, down, good] } });
    await p.work();
    const events = await p.events();
    const pauses = events.flatMap(({ type, data }, n) =>
      type === "wait-started" ? data.until - Date.parse(events[n - 1].at) : [],
    );
    expect([pauses, p.calls().length]).toEqual([[70, 140], 3]);
  });

  test("a lasting outage gets three calls and exit 4, and the next run tries again", async () => {
    const down = fail("API Error: 503 Service Unavailable");
    const p = project({ agent: { T1: [down, down, down, good] } });
    expect((await p.work()).code).toBe(4);
    expect(p.calls()).toHaveLength(3);
    expect(await p.tasks()).toEqual({ T1: "pending 0" });
    expect([(await p.work()).code, p.calls().length]).toEqual([0, 4]);
  });

  test("after three calls the next agent takes over, and the first cools down", async () => {
    const work = `[ -n "$AGENT" ] || { echo "API Error: 500" >&2; exit 1; }; ${good}`;
    const p = project({ plan: checklist("One", "Two"), settings: twoAgents, agent: { work } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T1", "other work T1", "other work T2"]);
  });

  test("at a usage limit the next agent goes on from the partial work, and the first returns after the reset", async () => {
    const agent = { T1: [`touch half; ${limit(60)}`, `test -e half && ${good}; ${later}`] };
    const p = project({ plan: checklist("One", "Two"), clock: fastClock(), settings: twoAgents, agent });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "other work T1", "work T2"]);
    expect((await p.tasks()).T1).toBe("done 1 checked");
  });

  test("the wait for a usage limit survives a kill, and `retry` ends it", async () => {
    const p = project({ agent: { T1: [limit(3600), good] } });
    for (const isLast of [false, true]) {
      const run = p.start("work", "plan.md");
      await until(() => run.seen.stdout.includes("Waiting until"), run);
      expect(p.calls()).toHaveLength(1);
      if (isLast) await p.pawl("retry", "T1");
      expect((await (isLast ? run.ended : run.kill())).code).toBe(isLast ? 0 : null);
    }
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "done 1 checked" }, 2]);
  });

  test.each(["API Error: 401 invalid x-api-key", "Credit balance is too low"])(
    "%s ends the run with exit 5",
    async (error) => {
      const p = project({ plan: checklist("One", "Two"), agent: { T2: [fail(error), good] } });
      const run = await p.work();
      expect([run.code, p.calls().length]).toEqual([5, 2]);
      expect(run.stdout).toContain(error);
      expect([(await p.work()).code, p.calls().length]).toEqual([0, 3]);
      expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 1 checked" });
    },
  );

  test("nothing is classified from a reply's text", async () => {
    const p = project({ agent: { T1: `${good}; echo "I handled API Error: 401 and the usage limit"` } });
    expect([(await p.work()).code, p.calls().length]).toEqual([0, 1]);
  });
});

describe("right blame: the environment", () => {
  const database = (error) => `if [ -e "$BOX/down" ]; then echo "${error}"; exit 1; fi`;

  test.each([
    ["names its cause", "connect ECONNREFUSED 127.0.0.1:5432", 1],
    ["looks like the work's", "error: expected 3 rows", 2],
  ])("a check that is red where it last passed, and %s, costs no attempt", async (_, error, calls) => {
    const p = project({
      settings: { checks: { task: { test: database(error) } } },
      agent: { T1: `touch "$BOX/down"; ${good}` },
    });
    expect((await p.work()).code).toBe(5);
    expect(await p.tasks()).toEqual({ T1: "pending 0" });
    expect(p.read("T1.txt")).toContain("works");
    expect((await p.work()).code).toBe(5);
    rmSync(join(p.box, "down"));
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toHaveLength(calls);
  });

  test("a check that names a missing program stops the run before any call", async () => {
    const p = project({ settings: { checks: { task: { lint: "no-such-linter ." } } } });
    const run = await p.work();
    expect([run.code, p.calls()]).toEqual([5, []]);
    expect(run.stdout).toContain("no-such-linter");
  });

  test("a Verify that names a missing program costs no attempt", async () => {
    const p = project({ plan: "- [ ] [T1] One\n  Verify: `no-such-prover T1.txt`\n" });
    const run = await p.work();
    expect([run.code, await p.tasks(), p.calls().length]).toEqual([5, { T1: "pending 0" }, 1]);
    expect(run.stdout).toContain("no-such-prover");
  });

  test("a red baseline stops the run; --allow-red excuses it, but not at the final gate", async () => {
    const settings = { checks: { task: { lint: "test -e clean", test: CHECK } } };
    const p = project({ settings, agent: { T1: [bad(), good], work: "touch clean" } });
    expect([(await p.work()).code, p.calls()]).toEqual([5, []]);
    expect((await p.work("--allow-red")).code).toBe(0);
    expect(p.calls()).toHaveLength(3);
    expect(p.prompt(3)).toContain('The check "lint" fails');
  });

  test("a gate that fails and then passes untouched is reported as flaky", async () => {
    const flaky = 'if [ -e "$BOX/flake" ]; then rm "$BOX/flake"; exit 1; fi';
    const p = project({
      plan: phases(1),
      settings: { checks: { phase: { flaky } } },
      agent: { work: `touch "$BOX/flake"; ${good}` },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toHaveLength(1);
    expect((await p.status()).flaky).toEqual(["flaky"]);
  });

  test("setup runs before anything else, and teardown however the run ends", async () => {
    const note = (word) => `echo ${word} >> "$BOX/order"`;
    const settings = {
      setup: `test ! -e "$BOX/down" && ${note("setup")}`,
      teardown: note("teardown"),
      checks: { task: { test: note("check") } },
    };
    const p = project({ settings, agent: { T1: fail("API Error: 401") } });
    expect((await p.work()).code).toBe(5);
    expect(p.fromBox("order")).toBe("setup\ncheck\nteardown\n");
    writeFiles(p.box, { down: "" });
    expect((await p.work()).stdout).toContain("The setup command failed");
    expect(p.calls()).toHaveLength(1);
  });
});

test("right blame: what a person broke while an attempt was open is not charged to it", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { T1: [`${good}; ${hang}`, good] } });
  await (await p.startUntilHanging()).kill("SIGTERM");
  await p.sh("echo BROKEN > theirs.txt; git add theirs.txt; git commit -m Theirs");
  expect([(await p.work()).code, await p.tasks()]).toEqual([5, { T1: "pending 0", T2: "pending 0" }]);
  p.write({ "theirs.txt": "mended\n" });
  expect([(await p.work()).code, p.calls()]).toEqual([0, ["work T1", "work T1", "work T2"]]);
});

test.each([
  ["in a script that the agent wrote is its own fault", "sh verify.sh", 0],
  ["that was missing before the work is not", "no_such_program", 5],
])("right blame: a missing program %s", async (_, verify, code) => {
  const work = ["echo no_such_typo > verify.sh", "echo true > verify.sh"];
  const p = project({ plan: `- [ ] [T1] Script it\n  Verify: \`${verify}\`\n`, agent: { work } });
  expect((await p.work()).code).toBe(code);
});
