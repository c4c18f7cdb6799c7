import { expect, test } from "vitest";
import { outcomeOf, runThroughKills, strays } from "../support/kills.ts";
import { bad, CHECK, good, hang, phases, project, until } from "../support/project.ts";

const EFFECTS = ["call", "check", "restore", "plan-edit", "repair", "dead-end", "commit", "wait"];

/** It lasts until it is in the ledger. A kill can lose a call's result, and then no wait would follow. */
const OUTAGE = `grep -q '"outcome":"outage"' .git/pawl/plans/*/ledger.jsonl || { echo "API Error: 529" >&2; exit 1; }`;

/** A run with every kind of effect: an outage, a red gate and its repair, a review, a rollback and a blocker. */
const eventful = () =>
  project({
    plan: phases(1, 2),
    settings: {
      review: "phase",
      limits: { retries: 1 },
      checks: { task: { test: CHECK }, phase: { wired: "test ! -e loose" } },
    },
    agent: {
      "P1-T1": `${OUTAGE}; ${good}; touch loose`,
      "P2-T1": bad(),
      "P2-T2": good,
      work: "rm -f loose",
    },
  });

let unbroken;
async function unbrokenOutcome() {
  const p = eventful();
  expect((await p.work()).code).toBe(3);
  return outcomeOf(p);
}

test.each([
  ["before an effect", "started"],
  ["after an effect", "ended"],
  ["between effects", undefined],
])("kill anywhere: SIGKILL %s, each time, ends as an unbroken run does", async (moment, suffix) => {
  unbroken ??= await unbrokenOutcome();
  const p = eventful();
  const run = await runThroughKills(p, moment, ["work", "plan.md"]);

  expect(run.code, run.output).toBe(3);
  expect(await outcomeOf(p)).toEqual(unbroken);
  for (const type of suffix
    ? EFFECTS.map((effect) => `${effect}-${suffix}`)
    : ["task-done", "task-blocked", "gate-passed"]) {
    expect(p.fromBox("kills")).toContain(type);
  }
  const work = (await p.events()).filter(({ type }) => type === "call-started" || type === "task-done");
  for (const [index, { type, task }] of work.entries()) {
    if (type === "task-done") expect(work.slice(index + 1).map((later) => later.task)).not.toContain(task);
  }
  await until(() => strays(p).length === 0);
});

test.each(["pre-commit", "post-commit"])(
  "kill anywhere: inside git, in its %s hook, the commit lands once",
  async (hook) => {
    const p = project();
    p.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\nif [ ! -e "$BOX/once" ]; then touch "$BOX/once"; ${hang}; fi\n` });
    await (await p.startUntilHanging()).kill();
    await until(() => strays(p).length === 0);
    expect((await p.work()).code).toBe(0);
    expect([p.commits(), p.git("status", "--porcelain"), p.calls()]).toEqual([["Write it"], "", ["work T1"]]);
  },
);
