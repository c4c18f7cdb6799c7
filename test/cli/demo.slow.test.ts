import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { cleanEnv, scratch } from "../support/scratch.ts";

test("the demo shows a token edit refused, a tick proven, a failure fixed on retry, and a kill and resume", async () => {
  const args = ["demo/run.mjs", "--pawl", distFile("pawl.js")];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: cleanEnv({ TMPDIR: scratch() }) });
  const story = [
    "scripted agent",
    "P1-T1 failed attempt 1.*comments",
    "Proven by test/tip.test.js: tip",
    "P1-T2 failed attempt 1",
    "P1-T2 done \\(proven",
    "kill -9",
    "partial work",
    "COMPLETED: 3 of 3",
  ];
  expect(stdout).toMatch(new RegExp(story.join(".*"), "s"));
});
