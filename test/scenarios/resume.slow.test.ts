import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isPastCrash, runThroughKills } from "../support/kills.ts";
import { bad, checklist, good, hang, isAlive, object, project, say, startPawl, until } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const two = checklist("One", "Two");
const ledgerOf = ({ root }) =>
  join(root, ".git/pawl/plans", readdirSync(join(root, ".git/pawl/plans"))[0], "ledger.jsonl");

/** Kills pawl while the agent of T2, having done `step`, is still at work. */
async function crashed(step, next = good, options = {}) {
  const p = project({ plan: two, agent: { T2: [`${step}; ${hang}`, next] }, ...options });
  const run = await p.startUntilHanging();
  await run.kill();
  await until(() => !isAlive(run.agentPid) && isPastCrash(p));
  return p;
}

describe("an interruption", () => {
  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGKILL", null],
  ])("by %s is not charged, leaves no strays, and resumes on the partial work", async (signal, code) => {
    const stray = `node -e 'require("fs").writeFileSync(process.env.BOX + "/stray", String(require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid)); process.exit()'`;
    const p = project({ plan: two, agent: { T2: [`touch half; ${stray}; ${hang}`, `test -e half && ${good}`] } });
    const run = await p.startUntilHanging();
    expect((await run.kill(signal)).code).toBe(code);
    await until(() => !isAlive(run.agentPid) && !isAlive(Number(p.fromBox("stray"))));
    expect((await p.status()).verdict).toBe("INTERRUPTED");
    const resumed = await p.pawl("work");
    expect(resumed.stdout).toContain("Continuing with T2, on its partial work");
    expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 1 checked" });
    expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("T2.txt\nhalf\nplan.md");
    expect(p.calls()).toEqual(["work T1", "work T2", "work T2"]);
  });

  test("the second Ctrl-C stops at once", async () => {
    const p = project({ settings: { teardown: hang }, agent: { T1: 'touch "$BOX/busy"; sleep 600' } });
    const run = p.start("work", "plan.md");
    await until(() => p.calls().length > 0, run);
    run.kill("SIGINT");
    await until(() => p.fromBox("hanging").endsWith("\n"), run);
    expect((await run.kill("SIGINT")).code).toBe(130);
    await until(() => !isAlive(Number(p.fromBox("hanging"))));
  });

  test("bounded spend: a task that is open at ten crashes in a row is blocked", async () => {
    const p = project({ agent: { T1: hang } });
    for (let crash = 0; crash < 10; crash++) await (await p.startUntilHanging()).kill();
    expect((await p.work()).code).toBe(3);
    expect(p.calls()).toHaveLength(10);
  });
});

describe("after a crash with an attempt open", () => {
  test("earned ticks: the agent's tick is removed", async () => {
    const p = await crashed("sed 's/\\[ \\]/[x]/' plan.md > p && mv p plan.md", bad());
    expect((await p.tasks()).T2).toBe("pending 0");
    expect((await p.work()).code).toBe(3);
    expect(p.plan()).toBe(two.replace("[ ]", "[x]"));
  });

  test("an edit to the plan, and one to the settings, each need --accept-changes; a torn last entry is repaired", async () => {
    const p = await crashed("echo '- [ ] [T3] Three' >> plan.md");
    appendFileSync(ledgerOf(p), '{"v":1,"seq":99,"at":"20');
    const refusal = (file) => ({ code: 5, stderr: expect.stringMatching(`${file} changed[^]*--accept-changes`) });
    expect(await p.work()).toMatchObject(refusal("and plan.md"));
    await p.sh("git checkout plan.md; echo 'commit: never' >> pawl.yaml");
    expect([await p.work(), p.calls().length]).toMatchObject([refusal("at work, and pawl.yaml"), 2]);
    expect([(await p.work("--accept-changes")).code, p.calls()]).toEqual([0, ["work T1", "work T2", "work T2"]]);
  });

  test("the agent's commit becomes uncommitted work again, and its clean-up loses nothing", async () => {
    const p = await crashed(`${good}; git add -A; git commit -qm mine; rm -r plan.md .claude`, "true");
    expect((await p.pawl("work")).code).toBe(0);
    expect(p.commits()).toEqual(["One", "Two"]);
    expect(p.plan()).toBe(two.replaceAll("[ ]", "[x]"));
  });

  test("nothing lost: what a person wrote or committed since is theirs, even if the task is then rolled back", async () => {
    const p = await crashed(bad(), bad());
    p.write({ "theirs.md": "committed\n", "notes.md": "uncommitted\n" });
    p.git("add", "theirs.md");
    p.git("commit", "-m", "Theirs");
    expect((await p.work()).code).toBe(3);
    expect([p.read("notes.md"), p.read("theirs.md"), p.read("T2.txt")]).toEqual([
      "uncommitted\n",
      "committed\n",
      undefined,
    ]);
    expect(p.commits()).toEqual(["One", "Theirs"]);
  });
});

describe("between runs", () => {
  test("earned ticks: an untick, a new task, new settings and work that is taken away are all taken in", async () => {
    const agent = { work: 'echo $$ > "$PAWL_TASK.txt"' };
    const p = project({ plan: "- [ ] One\n- [ ] Two\n- [ ] Three\n", agent, settings: { commit: "never" } });
    await p.work();
    p.write({ "plan.md": "- [ ] Zero\n- [x] One\n- [ ] Two\n- [x] Three\n" });
    p.configure({ commit: "never", checks: { task: { test: 'echo ran > "$BOX/new-check"' } } });
    await p.sh("rm T3.txt");
    expect((await p.work()).code).toBe(0);
    expect(p.calls().slice(3)).toEqual([expect.stringMatching(/work T[^123]/), "work T2", "work T3"]);
    expect(p.fromBox("new-check")).toBe("ran\n");
  });

  test("a fresh clone resumes from the plan and progress.md, and so does a damaged ledger, by the way that it names", async () => {
    const p = project({ plan: checklist("One", "Two", "Three"), agent: { T2: bad() } });
    await p.work("--max-blockers", "1");
    const root = scratch();
    p.git("clone", "--no-local", ".", root);
    cpSync(join(p.root, ".claude"), join(root, ".claude"), { recursive: true });
    const run = await startPawl(["work", "plan.md"], { root, env: p.env }).ended;
    expect(run.code, run.output).toBe(3);
    expect(p.calls()).toEqual(["work T1", "work T2", "work T2", "work T2", "work T3"]);

    writeFileSync(ledgerOf(p), readFileSync(ledgerOf(p), "utf8").replace('"task-done"', '"task-gone"'));
    const refused = await p.work();
    expect(refused.code).toBe(1);
    await p.sh(/mv .*/.exec(refused.stderr)[0]);
    expect([(await p.work("--max-blockers", "1")).code, p.calls().length]).toEqual([3, 5]);
  });

  test("earned ticks: a fresh clone does the held work again, whatever else is uncommitted in either", async () => {
    const p = project({
      plan: two,
      agent: { T1: [`${bad()}; ${say("PAWL: RED tests first")}`, good], T2: [hang, good] },
    });
    p.write({ "notes.md": "Mine.\n" });
    await (await p.startUntilHanging()).kill("SIGTERM");
    const root = scratch();
    p.git("clone", "--no-local", ".", root);
    cpSync(join(p.root, ".claude"), join(root, ".claude"), { recursive: true });
    const run = await startPawl(["work", "plan.md"], { root, env: p.env }).ended;
    expect(run.code, run.output).toBe(0);
    expect(readFileSync(join(root, "T1.txt"), "utf8")).toBe("T1 works\n");
  });
});

describe("the ledger", () => {
  test("a write that fails part-way stops the run with the state whole, wherever that is", async () => {
    const p = project({ plan: checklist("One", "Two", "Three") });
    for (const blocks of [12, 20, 28]) {
      // The file size limit cuts a write short as a full disk does, and needs no root.
      expect(await p.sh(`trap '' XFSZ; ulimit -f ${blocks}; pawl work plan.md 2>&1; echo "exit $?"`)).toMatch(
        /The state is whole.\nexit 1/,
      );
    }
    expect([(await p.work()).code, p.commits()]).toEqual([0, ["One", "Two", "Three"]]);
  });
});

test("nothing lost: the user's file is still theirs after a kill just before a blocked task gives it back", async () => {
  const p = project({ agent: { T1: `rm mine.md; ${say("PAWL: BLOCKED No.")}` } });
  p.write({ "mine.md": "Uncommitted." });
  await runThroughKills(p, "between effects", ["work", "plan.md"]);
  const readings = (await p.events()).filter(({ type }) => type === "tree-read");
  expect(p.read("mine.md")).toBe("Uncommitted.");
  expect(readings.filter(({ data }) => !data.userPaths.includes("mine.md"))).toEqual([]);
});

test("nothing lost: the user's file that an agent removed just before a kill still comes back", async () => {
  const p = project({ agent: { T1: [`rm mine.md; ${hang}`, good], review: object("It removes mine.md.") } });
  p.write({ "mine.md": "Uncommitted." });
  await (await p.startUntilHanging()).kill();
  expect([(await p.work()).code, p.read("mine.md")]).toEqual([0, "Uncommitted."]);
});
