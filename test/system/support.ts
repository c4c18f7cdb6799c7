import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { identify, isAlive } from "../../src/system/process-table.ts";
import { secretMask } from "../../src/system/secrets.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";
import { cleanEnv, scratch } from "../support/scratch.ts";

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

/** A supervisor in a scratch folder. `sh` runs a script there, and adds the lines it printed to the result. */
export function supervised(secrets = {}) {
  const dir = scratch();
  const env = cleanEnv({ NODE: process.execPath, ...secrets });
  const supervisor = openSupervisor({ mask: secretMask(env) });
  onTestFinished(() => supervisor.close());
  const sh = async (script, job = {}) => {
    const lines = [];
    const onLine = (line) => lines.push(line);
    return { ...(await supervisor.run({ command: "sh", args: ["-c", script], cwd: dir, env, onLine, ...job })), lines };
  };
  return { dir, env, supervisor, sh };
}

/** Waits for a process to write its pid to a file. It is killed after the test, should it still live. */
export async function reported(dir, name) {
  const path = join(dir, name);
  await until(() => existsSync(path) && readFileSync(path, "utf8").endsWith("\n"));
  return owned(Number(readFileSync(path, "utf8")));
}

export function owned(pid) {
  const identity = identify(pid);
  onTestFinished(() => void (isAlive(identity) && process.kill(pid, "SIGKILL")));
  return identity;
}

const sleeper = (name, first = "") => `sh -c '${first} echo $$ > ${name}; exec sleep 600'`;
const inNewSession = (name, options) =>
  `"$NODE" -e 'const c = child_process.spawn("sleep", ["600"], { detached: true, ${options} });
   fs.writeFileSync("${name}", c.pid + "\\n");`;

/** The ways in which a child slips away, as shell text. Each writes its pid to the file of its name. */
export const STRAYS = {
  background: `${sleeper("background")} &`,
  nohup: `nohup ${sleeper("nohup")} >/dev/null 2>&1 &`,
  deaf: `${sleeper("deaf", 'trap "" TERM;')} &`,
  unmarked: `(env -i ${sleeper("unmarked")} &)`,
  daemon: `${inNewSession("daemon", 'stdio: "inherit"')} c.unref()'`,
  unmarkedSession: `${inNewSession("unmarkedSession", "env: {}")}' &`,
};
export const ALL_STRAYS = Object.values(STRAYS).join("\n");
export const allStrays = (dir) => Promise.all(Object.keys(STRAYS).map((name) => reported(dir, name)));
