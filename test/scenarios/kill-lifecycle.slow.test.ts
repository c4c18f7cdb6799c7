import { expect, test } from "vitest";
import { outcomeAt, runThroughKills, strays } from "../support/kills.ts";
import { FEATURE, feature, LESSON } from "../support/lifecycle.ts";
import { approve, checklist, good, object, project, say, until } from "../support/project.ts";

const STAGES = ["INITIALIZING", "DISCOVERING", "PLANNING", "WORKING", "VERIFYING", "REVIEWING", "COMPOUNDING"];

// A kill can lose a call, so each agent goes by the files, and not by how often it was called.
const RUNS = {
  "every stage of the lifecycle": {
    args: ["full", FEATURE, "--yes"],
    open: () =>
      feature({
        agent: { review: `if [ -e P1-T2.txt ]; then ${approve}else ${object("It is curt.")}fi`, compound: say(LESSON) },
      }),
    points: STAGES,
  },
  "a parallel landing": {
    args: ["work", "plan.md", "--jobs", "3"],
    open: () =>
      project({
        plan: checklist("[P] A", "[P] B", "[P] C"),
        files: { shared: "start\n" },
        agent: {
          T1: good,
          work: `${good}; grep -q "$PAWL_TASK" shared || { echo "$PAWL_TASK" | sort -o shared - shared; }`,
        },
      }),
    points: ["jobs-", "merge-", "restore-", "sweep-"],
  },
};

test.each(Object.keys(RUNS))("kill anywhere: in %s", async (name) => {
  const { args, open, points } = RUNS[name];
  const unbroken = open();
  expect((await unbroken.pawl(...args)).code).toBe(0);

  for (const moment of ["before an effect", "after an effect"]) {
    const p = open();
    const run = await runThroughKills(p, moment, args);
    expect(run.code, run.output).toBe(0);
    expect(await outcomeAt(p, args)).toEqual(await outcomeAt(unbroken, args));
    for (const point of points) expect(p.fromBox("kills")).toContain(point);
    expect(p.git("worktree", "list").split("\n")).toHaveLength(1);
    await until(() => strays(p).length === 0);
  }
});
