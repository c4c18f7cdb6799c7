import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { buildSimulator } from "./build.mjs";

/** In a process of its own, since it takes over the clock. It stops at the first life that breaks a promise. */
async function simulate(name, seeds, bug) {
  const file = await buildSimulator(distFile(`simulator-${name}.mjs`), bug);
  const script = `const { live } = await import(${JSON.stringify(file)});
    const lives = [];
    for (const seed of ${JSON.stringify(seeds)}) if (lives.push({ seed, ...(await live(seed)) }) && lives.at(-1).broken.length) break;
    console.log(JSON.stringify(lives));`;
  return JSON.parse((await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script])).stdout);
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

test("all eight promises hold through 300 simulated lives, and a seed gives the same life again", async () => {
  const lives = await simulate("whole", [...upTo(300), ...upTo(10)]);
  expect(lives.at(-1)).toMatchObject({ seed: 10, broken: [] });
  expect(lives.slice(300)).toEqual(lives.slice(0, 10));
  for (const fault of ["crashes", "powerCuts", "fullDisks"]) {
    expect(lives.reduce((sum, life) => sum + life[fault], 0)).toBeGreaterThan(100);
  }
});

const BUGS = {
  "the ledger is never synced": ["ledger/ledger.ts", "if (!isFollowedAtOnce(stored)) fsyncSync(this.#file);", ""],
  "a file is renamed into place unsynced": ["system/disk.ts", "flush: true", "flush: false"],
  "a torn entry is left in the ledger": ["ledger/ledger.ts", "if (!intact) {", "if (!existsSync(path)) {"],
  "the tick comes before the checks": [
    "core/run/rules/attempt.ts",
    "outcome.failed && !mayHold(state, attempt)",
    "(outcome.failed = undefined)",
  ],
  "an agent's edit to the plan stays": [
    "runner/files/managed-files.ts",
    "this.write(path, text);",
    "this.#adopt(path); return [];",
  ],
  "a restart resets the attempts": [
    "core/run/apply/runs.ts",
    "countCrash(state);",
    "for (const task of state.tasks.values()) if (task.state === 'blocked') Object.assign(task, { state: 'pending', block: undefined, granted: task.attempts });",
  ],
  "a skip clears a block": [
    "core/run/apply/transitions.ts",
    "task.block ??= task.lastBlock;",
    "task.block = undefined;",
  ],
  "a gate's pass outlives an edit": ["core/run/apply/transitions.ts", "state.files.revision++;", ""],
  "an outage is charged": ["core/agent-failures.ts", 'outage: ["transient"', 'outage: ["agent-correctable"'],
  "a broken machine is blamed on the task": [
    "core/run/rules/attempt.ts",
    "placeBlame(state, outcome, inDoubt) ?? ",
    "",
  ],
  "no second opinion is asked": ["core/run/rules/attempt.ts", "secondOpinion(state, attempt) ?? ", ""],
  "the user's file is committed": [
    "core/run/commits.ts",
    "work.filter((path) => !theirs.has(path))",
    "[...work, ...theirs]",
  ],
  "a blocked task takes earlier work with it": [
    "core/run/apply/transitions.ts",
    "{ to: task.base, keepAs",
    "{ to: state.files.since.start, keepAs",
  ],
  "a comment is not known again": ["delivery/issue/comments.ts", "body.startsWith(tagOf(name))", "body === name"],
  "another clone's record is ignored": [
    "delivery/issue/reconcile.ts",
    "(await isRecordAhead(context, record))",
    "false",
  ],
  "the supervisor is not closed": ["runner/start/open-context.ts", "await supervisor.close();", ""],
};

/** Lives in which the rarer bugs show. They are tried first, only to save time. */
const TELLING_SEEDS = [116, 79];

test.each(Object.keys(BUGS))("the simulator catches a planted bug: %s", async (name) => {
  const lives = await simulate(Object.keys(BUGS).indexOf(name), [...TELLING_SEEDS, ...upTo(600)], BUGS[name]);
  console.info(`${name}: seed ${lives.at(-1).seed}, ${lives.at(-1).broken[0]}`);
  expect(lives.at(-1).broken).not.toEqual([]);
});
