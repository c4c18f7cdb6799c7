// Who is charged for what is policy, in test/core/blame.test.ts. Here the errors, the waits and the broken checks are real.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fastClock, later } from "../support/clock.ts";
import { bad, CHECK, checklist, fail, good, hang, phases, project, until } from "../support/project.ts";
import { writeFiles } from "../support/scratch.ts";

const limit = (inSeconds) => `echo "Claude AI usage limit reached|$(($(date +%s) + ${inSeconds}))" >&2; exit 1`;

describe("right blame: the provider", () => {
  test("outages are waited out, a lasting one is exit 4, a login or credit exit 5, and a reply's text is neither", async () => {
    const [login, credit] = ["API Error: 401 invalid x-api-key", "Credit balance is too low"];
    const p = project({
      plan: checklist("One", "Two", "Three"),
      settings: { limits: { backoff: "70ms" } },
      agent: {
        T1: [fail("API Error: 429 rate_limit_error"), fail("API Error: 529 overloaded"), good],
        T2: [
          ...["read ECONNRESET", "API Error: 503 Service Unavailable", "API Error: 500", login, credit].map(fail),
          good,
        ],
        T3: `${good}; echo "I handled API Error: 401 and the usage limit"`,
      },
    });
    expect([(await p.work()).code, p.calls().length]).toEqual([4, 6]);
    const events = await p.events();
    const pauses = events.flatMap(({ type, data }, n) =>
      type === "wait-started" ? data.until - Date.parse(events[n - 1].at) : [],
    );
    expect(pauses).toEqual([70, 140, 70, 140]);

    for (const error of [login, credit]) {
      expect(await p.work()).toMatchObject({ code: 5, stdout: expect.stringContaining(error) });
    }
    expect([(await p.work()).code, p.calls().length]).toEqual([0, 10]);
    expect(Object.values(await p.tasks())).toEqual(Array(3).fill("done 1 checked"));
  });

  test("at a usage limit the next agent goes on from the partial work, and the first returns after the reset", async () => {
    const p = project({
      plan: checklist("One", "Two"),
      clock: fastClock(),
      settings: (command) => ({ agent: [command(), command("other ")] }),
      agent: { T1: [`touch half; ${limit(60)}`, `test -e half && ${good}; ${later}`] },
    });
    expect([(await p.work()).code, p.calls()]).toEqual([0, ["work T1", "other work T1", "work T2"]]);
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
});

describe("right blame: the environment", () => {
  test("a check that is red on the tree where it last passed costs no attempt, and the work stays", async () => {
    const test = 'if [ -e "$BOX/down" ]; then echo "connect ECONNREFUSED 127.0.0.1:5432"; exit 1; fi';
    const p = project({ settings: { checks: { task: { test } } }, agent: { T1: `touch "$BOX/down"; ${good}` } });
    expect([(await p.work()).code, await p.tasks(), p.read("T1.txt")]).toEqual([5, { T1: "pending 0" }, "T1 works\n"]);
    rmSync(join(p.box, "down"));
    expect([(await p.work()).code, p.calls()]).toEqual([0, ["work T1"]]);
  });

  test("a missing program in the agent's own script is its fault, and one that was missing before is not", async () => {
    const p = project({
      plan: checklist("Script it\n  Verify: `sh verify.sh`", "Prove it\n  Verify: `no-such-prover T2.txt`"),
      agent: { T1: ["echo no_such_typo > verify.sh", "echo true > verify.sh"] },
    });
    expect(await p.work()).toMatchObject({ code: 5, stdout: expect.stringContaining("no-such-prover") });
    expect([await p.tasks(), p.calls().length]).toEqual([{ T1: "done 2 proven", T2: "pending 0" }, 3]);
  });

  test("a red baseline stops the run before any call; --allow-red excuses it, but not at the final gate", async () => {
    const p = project({
      settings: { checks: { task: { lint: "test -e clean || no-such-linter .", test: CHECK } } },
      agent: { T1: [bad(), good], work: "touch clean" },
    });
    expect([await p.work(), p.calls()]).toMatchObject([
      { code: 5, stdout: expect.stringContaining("no-such-linter") },
      [],
    ]);
    p.configure({ checks: { task: { lint: "test -e clean", test: CHECK } } });
    expect([(await p.work("--allow-red")).code, p.calls().length]).toEqual([0, 3]);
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
