import { PassThrough } from "node:stream";
import { findProgram } from "./environment.ts";
import type { Environment, Supervisor } from "./supervisor-types.ts";

/** Each holds off idle sleep for as long as `cat` waits on a pipe from pawl. */
const INHIBITORS = {
  caffeinate: ["-i", "cat"],
  "systemd-inhibit": ["--what=idle:sleep", "--who=pawl", "--why=A plan is running", "cat"],
};

/** Asks the system not to sleep, until the returned function is called. A refusal is harmless. */
export function keepAwake(supervisor: Supervisor, env: Environment): () => void {
  const stop = new AbortController();
  for (const [name, args] of Object.entries(INHIBITORS)) {
    const command = findProgram(name, env, "/");
    if (!command) continue;
    void supervisor.run({ command, args, cwd: "/", env, stdin: new PassThrough(), signal: stop.signal, trusted: true });
  }
  return () => stop.abort();
}
