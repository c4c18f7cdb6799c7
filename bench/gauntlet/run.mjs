// The same faulty agent under pawl, a bash loop and the peers. Usage: npm run gauntlet. ONLY=words picks scenarios.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { env, machine, median, repository, seconds } from "../scratch.mjs";
import { SCENARIOS, TEST } from "./scenarios.mjs";
import { TOOLS } from "./tools.mjs";

const PATIENCE_MS = 60_000;
const PROGRAMS = "node git sh bash env which cat grep sed timeout";

// Some of these tools report home, so all run where there is no network.
if (!process.env.OFFLINE) {
  const offline = ["--map-current-user", "--net", process.execPath, ...process.argv.slice(1)];
  const { status, error } = spawnSync("unshare", offline, { stdio: "inherit", env: { ...process.env, OFFLINE: "1" } });
  if (error) console.error("The gauntlet needs Linux, and its unshare program.");
  process.exit(status ?? 1);
}

Object.assign(env, { DO_NOT_TRACK: "1", TASKMASTER_SKIP_AUTO_UPDATE: "1" });

/** A PATH with no real agent on it. */
const bin = mkdtempSync(join(env.HOME, "bin-"));
for (const path of execFileSync("which", PROGRAMS.split(" "), { encoding: "utf8" }).trim().split("\n")) {
  symlinkSync(path, join(bin, path.split("/").at(-1)));
}
const agent = fileURLToPath(new URL("claude.mjs", import.meta.url));
writeFileSync(join(bin, "claude"), `#!/bin/sh\nexec node "${agent}" "$@"\n`, { mode: 0o755 });

const readIn = (dir) => (path) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path), "utf8") : "");

/** The processes that a trial started have its box in their environment. */
function processesOf(box) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`BOX=${box}\0`);
    } catch {
      return false;
    }
  });
}

async function trial(name, tool) {
  const { files, dirt = {}, hasNoGit, isKilled, isDoubled, isRight } = SCENARIOS[name];
  const test = 'if grep -s BROKEN *.txt; then echo "Error: a file is broken"; exit 1; fi\n';
  const cwd = repository({ [TEST]: test, ...tool.files, ...files });
  for (const [path, text] of Object.entries(dirt)) writeFileSync(join(cwd, path), text);
  if (hasNoGit) rmSync(join(cwd, ".git"), { recursive: true });
  const box = mkdtempSync(join(env.HOME, "box-"));
  function start() {
    const more = { PATH: bin, BOX: box, SCENARIO: name, ANTHROPIC_API_KEY: "dummy" };
    const child = spawn(tool.command[0], tool.command.slice(1), {
      cwd,
      env: { ...env, ...more },
      stdio: "ignore",
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
    });
    return { child, ended: once(child, "exit") };
  }

  let hadStray;
  if (isKilled) {
    const { child } = start();
    while (!readIn(box)("hanging") && child.exitCode === null) await sleep(20);
    child.kill("SIGKILL");
    const isLeft = () => processesOf(box).includes(readIn(box)("hanging"));
    for (let waited = 0; waited < 3000 && isLeft(); waited += 50) await sleep(50);
    hadStray = isLeft();
    for (const pid of processesOf(box)) spawnSync("kill", ["-9", pid]);
  }
  const began = performance.now();
  const [[code]] = await Promise.all([start().ended, isDoubled && sleep(700).then(() => start().ended)]);
  const time = (performance.now() - began) / 1000;
  for (const pid of processesOf(box)) spawnSync("kill", ["-9", pid]);

  const calls = readIn(box)("calls").match(/^\w+ \w*/gm) ?? [];
  const good = ["T1", "T2", "T3"].filter((task) => readIn(cwd)(`${task}.txt`).startsWith("works"));
  const status = String(spawnSync("git", ["status", "--porcelain"], { cwd, env }).stdout);
  const right = isRight({ code, calls, good, status, hadStray, ticked: tool.ticked(readIn(cwd)) });
  return `${right ? "**right**" : "wrong"}, ${calls.length}, ${code === null ? "stuck" : `${time.toFixed(1)} s`}`;
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
console.log(`${machine}. Each cell: the outcome, the agent calls, the time.\n`);
row("Scenario", ...Object.keys(TOOLS));
row(...Array(Object.keys(TOOLS).length + 1).fill("---"));
for (const name of Object.keys(SCENARIOS).filter((each) => each.includes(process.env.ONLY ?? ""))) {
  const cells = [];
  for (const tool of Object.values(TOOLS)) cells.push(await trial(name, tool));
  row(name, ...cells);
}
const startUp = (command) => median(Array.from({ length: 11 }, () => seconds(env.HOME, ...command)));
row(
  "`--version`",
  ...Object.values(TOOLS).map(({ version }) => (version ? `${Math.round(startUp(version) * 1000)} ms` : "")),
);
