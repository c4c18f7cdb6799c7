import { spawnSync } from "node:child_process";

/**
 * Runs one of the system's small programs to its end. It gets a session of its own, as all of pawl's children do:
 * Ctrl-Z would otherwise stop it while pawl waits, and so hang the terminal.
 */
export function runSystemProgram(
  program: string,
  args: string[],
  env = process.env,
): { output: string; isOk: boolean } {
  const options = { env, detached: true, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { stdout, status } = spawnSync(program, args, options);
  return { output: stdout ?? "", isOk: status === 0 };
}
