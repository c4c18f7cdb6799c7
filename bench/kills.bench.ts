// SIGKILL to the real process at random moments, until each kind of run has had its share. KILLS=1000 LANES=2
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { fold, readHistory } from "../src/ledger/read.ts";
import { useForge } from "../test/forge/forges.ts";
import { commitsOn, kindsOn, planOf, withIssue } from "../test/issue/support.ts";
import { shop, testFile, writes } from "../test/proof/projects.ts";
import { outcomeAt, strays } from "../test/support/kills.ts";
import { FEATURE, feature, LESSON } from "../test/support/lifecycle.ts";
import { lacks } from "../test/support/programs.ts";
import { approve, bad, CHECK, checklist, good, object, phases, project, say, until } from "../test/support/project.ts";

const KINDS = 6;
const SHARE = Math.ceil(Number(process.env.KILLS ?? 1000) / KINDS);
const LANES = Number(process.env.LANES ?? availableParallelism());
/** A run is killed within this many of its events. Counting them, and not time, spreads the kills alike on any machine. */
const MOST_EVENTS = 16;
/** Ten crashes in a row block a task, by design. */
const MOST_CRASHES = 7;

function entriesOf({ root }) {
  const plans = join(root, ".git/pawl/plans");
  const [slug = ""] = existsSync(plans) ? readdirSync(plans) : [];
  return readHistory({ ledger: join(plans, slug, "ledger.jsonl"), progress: "" }).entries;
}

function crashesOf(p) {
  const { tasks, gate } = fold(entriesOf(p));
  return Math.max(gate.crashes, ...[...tasks.values()].map(({ crashes }) => crashes));
}

/** Returns at a random moment of the run: in one of its first few steps, or while it starts and recovers. */
async function randomMoment(run, pace) {
  const began = performance.now();
  const count = () => run.seen.stdout.split("\n").length - 1;
  const reach = (wanted) =>
    new Promise((resolve) => {
      const look = () => count() >= wanted && resolve();
      run.child.stdout.on("data", look);
      run.ended.then(resolve);
      look();
    });
  if (Math.random() < 0.15) return sleep(Math.random() * pace.startMs);
  await reach(1);
  pace.startMs = performance.now() - began;
  await reach(Math.random() * MOST_EVENTS);
  // Most steps are short and a few are long, so the delay is too.
  await Promise.race([run.ended, sleep(Math.random() ** 3 * pace.startMs)]);
}

/** Runs the command to its end. It is killed for as long as `tally` lacks kills. */
async function throughKills(p, args, code, tally) {
  const pace = { startMs: 200 };
  for (;;) {
    const run = p.start(...args, "--json");
    if (crashesOf(p) >= MOST_CRASHES) await until(() => crashesOf(p) < MOST_CRASHES || run.child.exitCode !== null);
    await (tally.kills < SHARE ? randomMoment(run, pace) : run.ended);
    const ended = await run.kill();
    if (ended.signal !== "SIGKILL") {
      expect(ended.code, ended.output).toBe(code);
      break;
    }
    tally.kills++;
  }
  await until(() => strays(p).length === 0);
  const done = new Set();
  for (const { type, task, data } of entriesOf(p)) {
    for (const each of type === "call-started" ? [task] : (data.jobs ?? []).map((job) => job.task))
      expect(done).not.toContain(each);
    if (type === "task-done") done.add(task);
  }
}

/** Repeats `life` in every lane, until this kind of run has had its share. */
async function inLanes(name, life) {
  const tally = { kills: 0, lives: 0 };
  const lane = async () => {
    for (; tally.kills < SHARE; tally.lives++) await life(tally);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  console.info(`${name}: ${tally.kills} kills over ${tally.lives} plans`);
}

const titles = (count, mark = "") => Array.from({ length: count }, (_, at) => `${mark}Part ${at + 1}`);
const withNotes = (p) => p.write({ "mine.md": "Uncommitted." }) ?? p;

const byAttempt = (...steps) =>
  `case $PAWL_ATTEMPT in\n${steps.map((step, at) => `${at + 1}) ${step}\n;;\n`).join("")}esac`;
const uneven = `case $PAWL_TASK in *[37]) sleep 0.4 ;; esac; ${good}`;

/** A function, and a test of it. */
const adds = (name, value, assertion = "assert.equal(F(), 1);") =>
  writes({
    [`src/${name}.js`]: `exports.${name} = () => ${value};`,
    [`test/${name}.test.js`]: testFile([name, assertion.replace("F", `require("../src/${name}.js").${name}`)]),
  });

function sandboxed(p) {
  p.configure({ sandbox: { write: [p.box] } });
  p.git("commit", "-qam", "Confine");
  return p;
}

// A kill can lose a call, so each agent goes by the files or by its attempt, and not by how often it was called.
const LOCAL = {
  work: {
    code: 3,
    open: () =>
      project({
        plan: phases(4, 4, 4),
        settings: { review: "phase", checks: { task: { test: CHECK }, phase: { wired: "test ! -e loose" } } },
        agent: {
          "P1-T2": `${good}; touch loose`,
          "P1-T5": "rm -f loose",
          "P2-T3": bad(),
          "P3-T1": `${good}; git add "$PAWL_TASK.txt"; git commit -qm Mine`,
        },
      }),
  },
  "rolling jobs": {
    flags: ["--jobs", "3"],
    open: () =>
      project({
        plan: checklist(...titles(8, "[P] "), "Join\n  Depends: T1, T4", "Last\n  Depends: T9"),
        agent: { work: uneven, T2: byAttempt(bad(), good), T9: "cat T1.txt T4.txt > T9.txt" },
      }),
  },
  "tries and proof": {
    flags: ["--tries", "2"],
    tasks: { T1: "done 3 proven", T2: "done 1 proven" },
    open: () =>
      shop({
        plan: checklist("Add tax", "Add a fee"),
        agent: { T1: byAttempt(adds("tax", 2), adds("tax", 1), adds("tax", 1, "assert.ok(F);")), T2: adds("fee", 1) },
      }),
  },
  "jobs and tries in the sandbox": {
    flags: ["--jobs", "2", "--tries", "2"],
    skip: process.platform === "linux" && lacks("bwrap"),
    open: () =>
      sandboxed(
        project({
          plan: checklist(...titles(4, "[P] ")),
          agent: { work: uneven, T2: byAttempt(bad(), good, `${good}; echo more > more.txt`) },
        }),
      ),
  },
  full: {
    args: ["full", FEATURE, "--yes"],
    open: () =>
      feature({
        agent: {
          plan: say(phases(3, 3)),
          review: `if [ -e P2-T4.txt ]; then ${approve}else ${object("It is curt.")}fi`,
          compound: say(LESSON),
        },
      }),
  },
};

for (const [name, { flags = [], args = ["work", "plan.md", ...flags], code = 0, tasks, skip, open }] of Object.entries(
  LOCAL,
)) {
  test.skipIf(skip)(name, async () => {
    const unbroken = withNotes(open());
    const run = await unbroken.pawl(...args);
    expect(run.code, run.output).toBe(code);
    if (tasks) expect(await unbroken.tasks()).toEqual(tasks);
    const expected = await outcomeAt(unbroken, args);
    await inLanes(name, async (tally) => {
      const p = withNotes(open());
      await throughKills(p, args, code, tally);
      expect(await outcomeAt(p, args)).toEqual(expected);
    });
  });
}

describe("on the stand-in for GitHub", () => {
  const newHub = useForge("github");
  test("issue", () =>
    inLanes("issue", async (tally) => {
      const { hub, machine: clone } = await withIssue(newHub);
      await throughKills(clone({ plan: planOf(...titles(4)) }), ["issue", "1", "--yes"], 0, tally);
      expect([commitsOn(hub), (await hub.pulls()).length, (await hub.issue(1)).labels]).toEqual([titles(4), 1, []]);
      expect(await kindsOn(hub)).toEqual(["claim", "lease", "design", "plan", "summary"]);
    }));
});
