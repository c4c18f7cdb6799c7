import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { BUGS } from "./bugs.ts";
import { buildSimulator } from "./build.mjs";

/** Gives `job(live, input)`. It runs in a process of its own, since the simulator takes over the clock. */
async function simulate(name, job, input, bugs) {
  const file = await buildSimulator(distFile(`simulator-${name}.mjs`), bugs);
  const script = `Error.stackTraceLimit = 0;
    const { live } = await import(${JSON.stringify(file)});
    console.log(JSON.stringify(await (${job})(live, ${JSON.stringify(input)})));`;
  return JSON.parse((await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script])).stdout);
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

async function liveUntilBroken(live, seeds) {
  const lives = [];
  for (const seed of seeds) {
    lives.push({ seed, ...(await live(seed)) });
    if (lives.at(-1).broken.length > 0) break;
  }
  return lives;
}

test("all eight promises hold through 300 simulated lives, and a seed gives the same life again", async () => {
  const lives = await simulate("whole", liveUntilBroken, [...upTo(300), ...upTo(10)]);
  expect(lives.at(-1)).toMatchObject({ seed: 10, broken: [] });
  expect(lives.slice(300)).toEqual(lives.slice(0, 10));
  for (const fault of ["crashes", "powerCuts", "fullDisks"]) {
    expect(lives.reduce((sum, life) => sum + life[fault], 0)).toBeGreaterThan(100);
  }
  expect(lives.reduce((sum, life) => sum + life.crashesInProof, 0)).toBeGreaterThan(10);
});

/** For each bug, the first life with its complaint, and what is broken in that life without the bug. */
async function findEach(live, bugs) {
  const found = {};
  for (const { name, complaint, seeds } of bugs) {
    for (const seed of seeds) {
      globalThis.plantedBug = name;
      const { broken } = await live(seed);
      if (!broken.some((each) => new RegExp(complaint).test(each))) continue;
      globalThis.plantedBug = undefined;
      found[name] = { seed, broken, without: (await live(seed)).broken };
      break;
    }
  }
  return found;
}

describe("the simulator catches a planted bug", () => {
  const bugs = Object.entries(BUGS).map(([name, { breaks, seed = [] }]) => ({
    name,
    promise: breaks.source.match(/[a-z ]+/)[0],
    complaint: breaks.source,
    seeds: [seed, upTo(600)].flat(),
  }));
  let found;
  beforeAll(async () => {
    found = await simulate("bugs", findEach, bugs, BUGS);
    console.info(
      Object.entries(found)
        .map(([name, { seed }]) => `${name}: seed ${seed}`)
        .join("\n"),
    );
  });

  test.each(bugs)("$promise: $name", ({ name, complaint }) => {
    expect(found[name]).toMatchObject({
      broken: expect.arrayContaining([expect.stringMatching(complaint)]),
      without: [],
    });
  });
});
