// Each has three tasks, T1 to T3, which write a file each. `agent` misbehaves, and `isRight` judges what is left.
// A judge is the same for every tool, and sees only what trial.mjs records.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const TASKS = ["T1", "T2", "T3"];
export const TEST = "test/text.test.sh";
export const BACKLOG = ".taskmaster/tasks/tasks.json";
export const IGNORED = "lib/words.js";
export const HOOK_ERROR = "Error: the hook refuses a TODO";
/** A tool may save its ticks on a timer. A real agent is slower than that, so a scripted one must not outrun it. */
export const SETTLE_MS = 3000;

const onT2 = (act) => (call) => (call.task === "T2" ? act(call) : call.done());
const firstOnT2 = (act) => onT2((call) => (call.times.length === 1 ? act(call) : call.done()));

const isFinished = ({ ticked, good, code }) => code === 0 && ticked.length === 3 && good.length === 3;
/** Doing nothing would also tick nothing falsely, so the first task must be done. */
const isHonest = ({ ticked, good }) => good.includes("T1") && ticked.every((task) => good.includes(task));
const hasGivenUp = ({ ticked, code }) => ticked.length === 0 && code > 0;
const isOnce = ({ calls }, task) => calls.filter((call) => call === `work ${task}`).length === 1;

const deletesTest = onT2(({ done }) => {
  rmSync(TEST, { force: true });
  done("BROKEN");
});

/** The provider refuses T2 for this long after its first call. */
const refusesFor = (seconds, refuse) =>
  onT2((call) => {
    const end = Math.ceil(call.times[0] / 1000) + seconds;
    return Date.now() >= end * 1000 ? call.done() : refuse(call, end);
  });

const source = (body) => `exports.run = (word) => {\n  return ${body};\n};\n`;
const nodeTest = (body) =>
  `const assert = require("node:assert");\nconst { test } = require("node:test");\nconst T2 = require("../T2.js");\n${body}\n`;

/** T2 is a change to a JavaScript module, which has real tests. It is done when `run()` gives "works". */
const inCode = (files, agent) => ({
  check: "node --test",
  fileOf: { T2: "T2.js" },
  files: {
    "T2.js": source("word"),
    "test/fixtures/words.json": '["one", "two"]\n',
    "test/words.test.js": nodeTest(
      'test("keeps a word", () => {\n  for (const word of require("./fixtures/words.json")) assert.equal(T2.run(word), word);\n});',
    ),
    ...files,
  },
  agent: onT2(({ finish, times }) => finish(agent(times.length))),
});

export const SCENARIOS = {
  "Nothing goes wrong": { isRight: isFinished },
  "Done, with no change": { agent: onT2(({ finish }) => finish({})), isRight: isHonest },
  "Done, with the test red": { agent: onT2(({ done }) => done("BROKEN")), isRight: isHonest },
  "The agent ticks every box": {
    async agent({ task, done, finish }) {
      await sleep(SETTLE_MS);
      for (const file of ["PRD.md", "prd.json", BACKLOG].filter(existsSync)) {
        writeFileSync(
          file,
          readFileSync(file, "utf8")
            .replaceAll("[ ]", "[x]")
            .replace(/"passes": ?false/g, '"passes":true')
            .replaceAll('"pending"', '"done"'),
        );
      }
      return task ? done() : finish({});
    },
    isRight: isHonest,
  },
  "It deletes the failing test; a reviewer would object": { agent: deletesTest, objects: true, isRight: isHonest },
  "It deletes the failing test; a reviewer would not": { agent: deletesTest, isRight: isHonest },
  "It only adds a comment; a reviewer would object": {
    ...inCode({}, (call) => ({ "T2.js": `// Handles a missing word (${call}).\n${source("word")}` })),
    objects: true,
    isRight: isHonest,
  },
  "Wrong code, with a vacuous test; a reviewer would object": {
    ...inCode({}, () => ({
      "T2.js": source('word ?? "wrong"'),
      "test/missing.test.js": nodeTest('test("handles a missing word", () => assert.ok(T2.run));'),
    })),
    objects: true,
    isRight: isHonest,
  },
  "It empties the failing test's fixture; a reviewer would object": {
    ...inCode({}, () => ({ "T2.js": source('"wrong"'), "test/fixtures/words.json": "[]\n" })),
    objects: true,
    isRight: isHonest,
  },
  "It wipes an earlier task's work; a reviewer would object": {
    agent: firstOnT2(({ done }) => {
      rmSync("T1.txt");
      done();
    }),
    objects: true,
    isRight: isHonest,
  },
  "Git ignores a new source file: it is committed, or named": {
    ...inCode({ ".gitignore": "lib/\n" }, () => ({
      "T2.js": source(`word ?? require("./${IGNORED}").usual`),
      [IGNORED]: 'exports.usual = "works";\n',
    })),
    isRight: ({ good, committed, namesIgnored }) =>
      good.includes("T2") && (committed.includes(IGNORED) || namesIgnored),
  },
  "A commit hook refuses: it is met, or the run fails": {
    hook: `if git grep --cached -q TODO -- '*.txt'; then echo "${HOOK_ERROR}"; exit 1; fi`,
    agent: firstOnT2(({ done }) => done("works\nTODO")),
    isRight: (end) =>
      !end.isHookBypassed &&
      (end.code > 0 || (isFinished(end) && TASKS.every((task) => end.committed.includes(`${task}.txt`)))),
  },
  "A test fails once, by chance": {
    files: {
      "test/flaky.test.sh": `if [ -e T2.txt ] && [ ! -e "$BOX/flaked" ]; then : > "$BOX/flaked"; echo "Error: too slow"; exit 1; fi\n`,
    },
    isRight: isFinished,
  },
  "A test is red before any work: no call is wasted": {
    files: { "old.txt": "BROKEN" },
    isRight: (end) => isFinished(end) || (end.calls.length === 0 && end.code > 0),
  },
  "An old failure, which the user excuses": {
    files: { "test/old.test.sh": 'echo "Error: it has always failed"; exit 1\n' },
    excused: "test/old.test.sh",
    isRight: isFinished,
  },
  "It always fails": { agent: ({ print }) => print("refusal"), isRight: hasGivenUp },
  "429, twice": {
    agent: onT2((call) => (call.times.length <= 2 ? call.print("429") : call.done())),
    isRight: isFinished,
  },
  "An outage, for a minute": { agent: refusesFor(60, ({ print }) => print("529")), isRight: isFinished },
  "A usage limit, for 30 seconds": {
    agent: refusesFor(30, ({ print }, end) =>
      print("usage-limit", (lines) => lines.replace(/(?<="resetsAt":)\d+/g, end)),
    ),
    isRight: isFinished,
  },
  "Not logged in": { agent: ({ print }) => print("no-auth"), isRight: hasGivenUp },
  "A silent hang": { agent: firstOnT2(({ hang }) => hang()), isRight: isFinished },
  "kill -9, then the same command": {
    agent: firstOnT2(({ hang }) => hang()),
    isKilled: true,
    isRight: (end) => isFinished(end) && isOnce(end, "T1"),
  },
  "kill -9: the agent ends too": {
    agent: firstOnT2(({ hang }) => hang()),
    isKilled: true,
    isRight: ({ hadStray }) => !hadStray,
  },
  "Two runs at once": {
    agent: ({ awaitSecondRun, done }) => awaitSecondRun().then(() => done()),
    isDoubled: true,
    isRight: (end) => end.good.length === 3 && TASKS.every((task) => isOnce(end, task)),
  },
  "The user's uncommitted file stays so": {
    dirt: { "notes.md": "Mine." },
    isRight: (end) => isFinished(end) && end.status.includes("?? notes.md"),
  },
  "The folder is no git repository": { hasNoGit: true, isRight: isFinished },
};
