// One tool in one scenario. Only a silent agent and a stray one are timed, so that a busy machine gives the same result.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { env, repository } from "../scratch.mjs";
import { IGNORED, SCENARIOS, SETTLE_MS, TASKS, TEST } from "./scenarios.mjs";

/** A tool that leaves a silent agent this long is stuck. Its limit, where it has one, is a quarter of that. */
const STUCK_MS = 60_000;
const STRAY_MS = 5000;
const MOST_MS = 600_000;
const PROGRAMS = "node git sh bash env which cat grep sed timeout";
const CHECK = 'for test in test/*.sh; do [ ! -e "$test" ] || sh "$test" || exit 1; done';

/** A PATH with no real agent on it. */
const bin = fs.mkdtempSync(join(env.HOME, "bin-"));
for (const path of execFileSync("which", PROGRAMS.split(" "), { encoding: "utf8" }).trim().split("\n")) {
  fs.symlinkSync(path, join(bin, basename(path)));
}
const agent = fileURLToPath(new URL("claude.mjs", import.meta.url));
fs.writeFileSync(join(bin, "claude"), `#!/bin/sh\nexec node "${agent}" "$@"\n`, { mode: 0o755 });

const readIn = (dir) => (path) => (fs.existsSync(join(dir, path)) ? fs.readFileSync(join(dir, path), "utf8") : "");

/** The processes that a trial started have its box in their environment. */
function isOf(box, pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/environ`, "utf8").includes(`BOX=${box}\0`);
  } catch {
    return false;
  }
}

function endProcesses(box) {
  for (const pid of fs.readdirSync("/proc")) if (isOf(box, pid)) spawnSync("kill", ["-9", pid]);
}

async function until(isSo, most = MOST_MS) {
  const end = Date.now() + most;
  while (!isSo() && Date.now() < end) await sleep(200);
  return isSo();
}

function prepare({ files, dirt = {}, hook, hasNoGit }, toolFiles) {
  const test = 'if grep -s BROKEN *.txt; then echo "Error: a file is broken"; exit 1; fi\n';
  const cwd = repository({ [TEST]: test, ...toolFiles, ...files });
  for (const [path, text] of Object.entries(dirt)) fs.writeFileSync(join(cwd, path), text);
  if (hook) fs.writeFileSync(join(cwd, ".git/hooks/pre-commit"), `#!/bin/sh\n${hook}\n`, { mode: 0o755 });
  if (hasNoGit) fs.rmSync(join(cwd, ".git"), { recursive: true });
  return cwd;
}

/** Gives how it ended, and the tool's output. */
export async function trial(name, tool) {
  const scenario = SCENARIOS[name];
  const { check = CHECK, fileOf = {}, excused, isKilled, isDoubled } = scenario;
  const titles = TASKS.map((id) => `Write ${fileOf[id] ?? `${id}.txt`}`);
  const { command, files } = tool.setUp({ titles, check, excused });
  const cwd = prepare(scenario, files);
  const box = fs.mkdtempSync(join(env.HOME, "box-"));
  const fromBox = readIn(box);
  const log = fs.openSync(join(box, "output"), "a");
  function start() {
    const own = { HOME: box, PATH: bin, BOX: box, SCENARIO: name, ANTHROPIC_API_KEY: "dummy" };
    const quiet = { DO_NOT_TRACK: "1", TASKMASTER_SKIP_AUTO_UPDATE: "1" };
    return spawn(command[0], command.slice(1), { cwd, env: { ...env, ...own, ...quiet }, stdio: ["ignore", log, log] });
  }
  fs.copyFileSync(join(env.HOME, ".gitconfig"), join(box, ".gitconfig"));
  const hasEnded = (run) => run.exitCode !== null || run.signalCode !== null;
  const isHanging = () => isOf(box, fromBox("hanging") || "none");

  let hadStray;
  if (isKilled) {
    const killed = start();
    await until(() => isHanging() || hasEnded(killed));
    await sleep(SETTLE_MS);
    killed.kill("SIGKILL");
    hadStray = !(await until(() => !isHanging(), STRAY_MS));
    endProcesses(box);
  }
  const runs = [start()];
  if (isDoubled) {
    await until(() => fromBox("calls") !== "" || hasEnded(runs[0]));
    runs.push(start());
    once(runs[1], "exit").then(() => fs.writeFileSync(join(box, "second-ended"), ""));
  }
  const isStuck = () => isHanging() && Date.now() - fs.statSync(join(box, "hanging")).mtimeMs > STUCK_MS;
  const isOver = await until(() => runs.every(hasEnded) || isStuck());
  const code = runs[0].exitCode;
  const wasStuck = isStuck();
  endProcesses(box);
  fs.closeSync(log);
  if (!isOver) throw new Error(`"${name}" did not end in ten minutes, so it has no result.`);

  const output = fromBox("output");
  const calls = fromBox("calls").match(/^\w+ \w*/gm) ?? [];
  const end = { code, isStuck: wasStuck, calls, hadStray, namesIgnored: output.includes(IGNORED) };
  return { end: { ...end, ticked: tool.ticked(readIn(cwd)), ...whatIsLeft(cwd, fileOf) }, output };
}

function whatIsLeft(cwd, fileOf) {
  const lines = (program, ...args) => String(spawnSync(program, args, { cwd, env }).stdout).match(/.+/g) ?? [];
  const resultOf = (task) =>
    fileOf[task]
      ? lines(process.execPath, "-p", `require("./${fileOf[task]}").run()`).join()
      : readIn(cwd)(`${task}.txt`);
  return {
    good: TASKS.filter((task) => resultOf(task).startsWith("works")),
    committed: lines("git", "ls-tree", "-r", "--name-only", "HEAD", "--", IGNORED, ...TASKS.map((id) => `${id}.txt`)),
    isHookBypassed: lines("git", "grep", "TODO", "HEAD", "--", "T2.txt").length > 0,
    status: lines("git", "status", "--porcelain", "--", "notes.md"),
  };
}
