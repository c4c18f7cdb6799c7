// SIGKILL to the real process at random moments, until each kind of run has had its share. KILLS=1000 SEED=1
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { useForge } from "../test/forge/forges.ts";
import { commitsOn, kindsOn, planOf, withIssue } from "../test/issue/support.ts";
import { machine, random } from "../test/simulator/machine.ts";
import { outcomeOf, strays } from "../test/support/kills.ts";
import { FEATURE, feature, LESSON } from "../test/support/lifecycle.ts";
import { approve, bad, CHECK, checklist, good, object, phases, project, say, until } from "../test/support/project.ts";

const SHARE = Number(process.env.KILLS ?? 1000) / 4;
machine.seed = Number(process.env.SEED ?? 1);

/** Each run gets up to `windowMs` of life. Gives the number of kills. */
async function throughKills(p, args, windowMs, code) {
  for (let kills = 0, fruitless = 0; ; kills++) {
    const run = p.start(...args, "--json");
    const hasGotOn = () => /"type":"(task-done|attempt-failed|review-taken|draft-taken)"/.test(run.seen.stdout);
    // Ten kills in a row at one step block it, by design. So after six, a run first gets past its step.
    if (fruitless >= 6) await until(() => hasGotOn() || run.child.exitCode !== null);
    await Promise.race([run.ended, sleep(random() * windowMs)]);
    const ended = await run.kill();
    fruitless = hasGotOn() ? 0 : fruitless + 1;
    if (ended.signal === "SIGKILL") continue;
    expect(ended.code, ended.output).toBe(code);
    await until(() => strays(p).length === 0);
    const events = (await p.pawl("log", "--json")).stdout.trim().split("\n").map(JSON.parse);
    const done = new Set();
    for (const { type, task, data } of events) {
      for (const each of type === "call-started" ? [task] : (data.jobs ?? []).map((job) => job.task))
        expect(done).not.toContain(each);
      if (type === "task-done") done.add(task);
    }
    return kills;
  }
}

const titles = (count, mark = "") => Array.from({ length: count }, (_, at) => `${mark}Part ${at + 1}`);
const withNotes = (p) => p.write({ "mine.md": "Uncommitted." }) ?? p;

// A kill can lose a call, so each agent goes by the files, and not by how often it was called.
const LOCAL = {
  work: [
    ["work", "plan.md"],
    3,
    () =>
      project({
        plan: phases(8, 8, 8, 8),
        settings: { review: "phase", checks: { task: { test: CHECK }, phase: { wired: "test ! -e loose" } } },
        agent: {
          "P1-T2": `${good}; touch loose`,
          "P1-T9": "rm -f loose",
          "P2-T3": bad(),
          "P3-T1": `${good}; git add "$PAWL_TASK.txt"; git commit -qm Mine`,
        },
      }),
  ],
  "parallel work": [["work", "plan.md", "--jobs", "3"], 0, () => project({ plan: checklist(...titles(15, "[P] ")) })],
  full: [
    ["full", FEATURE, "--yes"],
    0,
    () =>
      feature({
        agent: {
          plan: say(phases(6, 6)),
          review: `if [ -e P2-T7.txt ]; then ${approve}else ${object("It is curt.")}fi`,
          compound: say(LESSON),
        },
      }),
  ],
};

test.each(Object.keys(LOCAL))("%s", async (name) => {
  const [args, code, open] = LOCAL[name];
  const unbroken = withNotes(open());
  expect((await unbroken.pawl(...args)).code).toBe(code);
  const expected = await outcomeOf(unbroken);
  let [kills, lives] = [0, 0];
  for (; kills < SHARE; lives++) {
    const p = withNotes(open());
    kills += await throughKills(p, args, 900, code);
    expect(await outcomeOf(p)).toEqual(expected);
  }
  console.info(`${name}: ${kills} kills over ${lives} plans`);
});

describe("on the stand-in for GitHub", () => {
  const newHub = useForge("github");
  test("issue", async () => {
    let [kills, lives] = [0, 0];
    for (; kills < SHARE; lives++) {
      const { hub, machine: clone } = await withIssue(newHub);
      kills += await throughKills(clone({ plan: planOf(...titles(8)) }), ["issue", "1", "--yes"], 1800, 0);
      expect([commitsOn(hub), (await hub.pulls()).length, (await hub.issue(1)).labels]).toEqual([titles(8), 1, []]);
      expect(await kindsOn(hub)).toEqual(["claim", "lease", "design", "plan", "summary"]);
    }
    console.info(`issue: ${kills} kills over ${lives} issues`);
  });
});
