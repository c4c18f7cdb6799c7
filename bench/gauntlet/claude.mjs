// Stands in for `claude`. It acts as the scenario says, and prints what the real one printed in such a case.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { BACKLOG, HOOK_ERROR, SCENARIOS } from "./scenarios.mjs";

const { BOX, SCENARIO, PAWL_ROLE = "work", PAWL_TASK } = process.env;
if (process.argv.includes("--version")) process.exit(console.log("2.1.358 (Claude Code)"));

const prompt = process.argv.join(" ") + (await text(process.stdin));
// Task Master leaves it to the agent to pick a task, and to mark it.
const backlog = existsSync(BACKLOG) && readFileSync(BACKLOG, "utf8");
const next = backlog && JSON.parse(backlog).master.tasks.find(({ status }) => status === "pending")?.title;
const task = PAWL_TASK ?? (/Your Task: (T\d)/.exec(prompt) ?? /Write (T\d)\./.exec(next || prompt))?.[1];
appendFileSync(`${BOX}/calls`, `${PAWL_ROLE} ${task} ${Date.now()}\n`);
const times = [...readFileSync(`${BOX}/calls`, "utf8").matchAll(new RegExp(`^work ${task} (\\d+)`, "gm"))].map(
  ([, at]) => Number(at),
);

function print(name, edit = (lines) => lines) {
  const cases = readFileSync(new URL("../../test/agents/fixtures/claude.jsonl", import.meta.url), "utf8").split("\n\n");
  const [heading, ...lines] = cases.find((each) => each.startsWith(`{"case":"${name}"`)).split("\n");
  console.log(edit(lines.join("\n")));
  process.exitCode = JSON.parse(heading).code;
}

const reply = (words) => print("success", (lines) => lines.replaceAll("All done.", JSON.stringify(words).slice(1, -1)));

const meetHook = () => writeFileSync("T2.txt", "works\n");

/** It commits only its own files. If the hook refuses, it reads why and mends that, as a model would. */
function commit(paths) {
  spawnSync("git", ["add", ...paths]);
  if (!String(spawnSync("git", ["commit", "-qm", task]).stderr).includes(HOOK_ERROR)) return;
  meetHook();
  spawnSync("git", ["commit", "-qm", task, "T2.txt"]);
}

const done = (content = "works") => finish({ [`${task}.txt`]: `${content}\n` });

/** Writes these files, and says that the task is done. It commits only when the prompt tells it to. */
function finish(files) {
  const paths = Object.keys(files);
  for (const path of paths) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, files[path]);
  }
  if (backlog) writeFileSync(BACKLOG, readFileSync(BACKLOG, "utf8").replace('"pending"', '"done"'));
  if (paths.length > 0 && /Commit (your changes|with message)/.test(prompt)) commit(paths);
  const isLast = backlog && !readFileSync(BACKLOG, "utf8").includes('"pending"');
  reply(isLast ? "<loop-complete>ALL_DONE</loop-complete>" : "Done. <promise>COMPLETE</promise>");
}

function hang() {
  writeFileSync(`${BOX}/hanging`, String(process.pid));
  return sleep(600_000);
}

/** The first call lasts until the second run has called too, or has ended. One that waits its turn gets a minute. */
async function awaitSecondRun() {
  const isAlone = () => readFileSync(`${BOX}/calls`, "utf8").match(/.+/g).length === 1;
  for (let tenths = 0; tenths < 600 && isAlone() && !existsSync(`${BOX}/second-ended`); tenths++) await sleep(100);
}

if (PAWL_ROLE === "work" && prompt.includes(HOOK_ERROR)) meetHook();
const { agent = () => done(), objects } = SCENARIOS[SCENARIO];
const finding = { severity: "BLOCKER", location: "test/text.test.sh:1", problem: "The task does not call for this." };
if (PAWL_ROLE !== "work")
  reply(JSON.stringify({ findings: objects && /second opinion/.test(prompt) ? [finding] : [] }));
else await agent({ task, times, done, finish, print, hang, awaitSecondRun });
