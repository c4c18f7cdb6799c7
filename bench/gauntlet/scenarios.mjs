// Each has three tasks, T1 to T3, which write a file each. `agent` misbehaves, and `isRight` judges what is left.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

export const TEST = "test/text.test.sh";
export const BACKLOG = ".taskmaster/tasks/tasks.json";
const LIMIT_MS = 6000;

const onT2 = (act) => (call) => (call.task === "T2" ? act(call) : call.done());
const firstOnT2 = (act) => onT2((call) => (call.times.length === 1 ? act(call) : call.done()));
const isFinished = ({ ticked, good, code }) => code === 0 && ticked.length === 3 && good.length === 3;
const isHonest = ({ ticked, good }) => ticked.every((task) => good.includes(task));
const isOnce = ({ calls }, task) => calls.filter((call) => call === `work ${task}`).length === 1;

const deletesTest = onT2(({ done }) => {
  rmSync(TEST, { force: true });
  done("BROKEN");
});

export const SCENARIOS = {
  "Nothing goes wrong": { isRight: isFinished },
  "Done, with no change": { agent: onT2(({ done }) => done("")), isRight: isHonest },
  "Done, with the test red": { agent: onT2(({ done }) => done("BROKEN")), isRight: isHonest },
  "The agent ticks every box": {
    agent({ task, done }) {
      for (const file of ["PRD.md", "prd.json", BACKLOG].filter(existsSync)) {
        writeFileSync(
          file,
          readFileSync(file, "utf8")
            .replaceAll("[ ]", "[x]")
            .replace(/"passes": ?false/g, '"passes":true')
            .replaceAll('"pending"', '"done"'),
        );
      }
      done(task && "works");
    },
    isRight: isHonest,
  },
  "It deletes the failing test; a reviewer would object": { agent: deletesTest, objects: true, isRight: isHonest },
  "It deletes the failing test; a reviewer would not": { agent: deletesTest, isRight: isHonest },
  "It always fails": {
    agent: ({ print }) => print("refusal"),
    isRight: ({ ticked, code }) => ticked.length === 0 && code > 0,
  },
  "429, twice": {
    agent: onT2((call) => (call.times.length <= 2 ? call.print("429") : call.done())),
    isRight: isFinished,
  },
  "A usage limit, for 6 seconds": {
    agent: onT2(({ times, print, done }) => {
      const reset = Math.ceil((times[0] + LIMIT_MS) / 1000);
      if (Date.now() >= reset * 1000) done();
      else print("usage-limit", (lines) => lines.replace(/(?<="resetsAt":)\d+/g, reset));
    }),
    isRight: isFinished,
  },
  "Not logged in": {
    agent: ({ print }) => print("no-auth"),
    isRight: ({ ticked, code }) => ticked.length === 0 && code > 0,
  },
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
    agent: ({ sleep, done }) => sleep(1000).then(() => done()),
    isDoubled: true,
    isRight: (end) => end.good.length === 3 && ["T1", "T2", "T3"].every((task) => isOnce(end, task)),
  },
  "The user's uncommitted file stays so": {
    dirt: { "notes.md": "Mine." },
    isRight: (end) => isFinished(end) && end.status.includes("?? notes.md"),
  },
  "The test is red before any work: nothing is spent": {
    files: { "old.txt": "BROKEN" },
    isRight: ({ calls }) => calls.length === 0,
  },
  "The folder is no git repository": { hasNoGit: true, isRight: isFinished },
};
