import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { BUGS } from "./bugs.ts";
import { buildSimulator } from "./build.mjs";
import { Tally } from "./tally.mjs";

const bugs = Object.entries(BUGS).map(([name, { breaks, where = {} }]) => ({
  ...{ name, where, complaint: breaks.source },
  promise: breaks.source.match(/[a-z ]+/)[0],
}));

/** In so short a run, optimising the code would cost more than it saves. */
const SHORT_RUN = ["--no-opt", "--always-sparkplug", "--min-semi-space-size=32", "--max-semi-space-size=32"];

/** It runs in a process of its own, since the simulator takes over the clock. */
async function simulate({ live, scenarioOf }, bugs) {
  const [lives, again, found] = [[], [], {}];
  for (let seed = 1; seed <= 300; seed++) lives.push(await live(seed));
  for (let seed = 1; seed <= 20; seed++) again.push(await live(seed));

  // Any change to the runner changes every life, so the one that shows a bug is searched for and never named.
  for (const { name, complaint, where } of bugs) {
    for (let seed = 1, tried = 0; tried < 300 && !found[name]; seed++) {
      const scenario = scenarioOf(seed);
      if (Object.entries(where).some(([key, value]) => scenario[key] !== value)) continue;
      tried++;
      globalThis.plantedBug = name;
      const { broken } = await live(seed);
      globalThis.plantedBug = undefined;
      if (broken.some((each) => new RegExp(complaint).test(each)))
        found[name] = { tried, broken, without: (lives[seed - 1] ?? (await live(seed))).broken };
    }
  }
  return { lives, again, found };
}

let [lives, again, found] = [];
beforeAll(async () => {
  const script = `Error.stackTraceLimit = 0;
    const simulator = await import(${JSON.stringify(await buildSimulator(distFile("simulator.mjs"), BUGS))});
    console.log(JSON.stringify(await (${simulate})(simulator, ${JSON.stringify(bugs)})));`;
  const { stdout } = await promisify(execFile)(process.execPath, [...SHORT_RUN, "--input-type=module", "-e", script]);
  ({ lives, again, found } = JSON.parse(stdout));
  console.info(
    Object.entries(found)
      .map(([name, { tried }]) => `${name}: life ${tried} of the search`)
      .join("\n"),
  );
});

test("all eight promises hold through 300 simulated lives", () => {
  expect(lives.flatMap(({ seed, broken }) => broken.map((each) => `--seed ${seed}: ${each}`))).toEqual([]);
});

test("a seed gives the same life again", () => {
  expect(again).toEqual(lives.slice(0, 20));
});

test("faults land in every kind of life, and at every kind of step", () => {
  const tally = new Tally();
  for (const life of lives) tally.add(life);
  for (const fault of ["crashes", "powerCuts", "fullDisks", "lateCrashes"])
    expect(tally.all[fault]).toBeGreaterThan(100);
  expect(tally.all.crashesInProof).toBeGreaterThan(10);
  expect(tally.all.crashesInTries).toBeGreaterThan(10);
  const covered = { ...tally.kinds, ...tally.traits };
  for (const name of ["plan", "stay", "queue", "team", "issue", "epic", "--jobs", "--batch", "--tries", "proof"])
    expect(covered[name].crashes, name).toBeGreaterThan(30);
  // The rarest steps take more lives than these.
  expect(Object.keys(tally.crashesAfter).length).toBeGreaterThan(35);
  for (const step of "call check proof commit jobs merge restore plan-edit".split(" "))
    expect(Object.keys(tally.crashesAfter)).toContain(`${step}-started`);
});

describe("the simulator catches a planted bug", () => {
  test.each(bugs)("$promise: $name", ({ name, complaint }) => {
    expect(found[name]).toMatchObject({
      broken: expect.arrayContaining([expect.stringMatching(complaint)]),
      without: [],
    });
  });
});
