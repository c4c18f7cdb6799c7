import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { coprocesses } from "./coprocess.ts";
import type { Environment } from "./supervisor-types.ts";

export interface Launch {
  args: string[];
  cwd: string;
  /** On top of the launcher's own. Undefined removes one. */
  env: Environment;
  input?: string | Buffer;
}

export interface Outcome {
  code: number | null;
  stdout: Buffer;
  stderr: Buffer;
}

/** Runs a short program to its end, out of reach of Ctrl-C, so that a first Ctrl-C can stop pawl cleanly. */
export type Launcher = (program: string, launch: Launch) => Promise<Outcome>;

export const direct =
  (base: Environment): Launcher =>
  async (program, { args, cwd, env, input }) => {
    const child = spawn(program, args, { cwd, env: { ...base, ...env }, detached: true });
    const closed = new Promise<number | null>((resolve, reject) => child.on("close", resolve).on("error", reject));
    child.stdin.on("error", () => {}).end(input);
    const [code, stdout, stderr] = await Promise.all([closed, buffer(child.stdout), buffer(child.stderr)]);
    return { code, stdout, stderr };
  };

const MOST_INPUT = 8192;

/** The same, through small shells, which fork several times faster than Node. */
export function throughShells(base: Environment): Launcher {
  const ask = coprocesses("/bin/sh", [], base);
  const end = randomUUID();
  return async (program, launch) => {
    if ((launch.input?.length ?? 0) > MOST_INPUT) return direct(base)(program, launch);
    const request = `${commandLine(program, launch)}; printf '%3d${end}' $?; printf ${end} >&2\n`;
    const { stdout, stderr } = await ask({ request, end, errorEnd: end });
    return {
      code: stdout ? Number(stdout.subarray(-3)) : null,
      stdout: stdout?.subarray(0, -3) ?? Buffer.of(),
      stderr,
    };
  };
}

export const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

function commandLine(program: string, { args, cwd, env, input = "" }: Launch): string {
  const variables = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${quoted(value)}`,
  );
  const steps = [`cd ${quoted(cwd)}`, ...variables, `exec ${[program, ...args].map(quoted).join(" ")}`].join(" && ");
  const octal = [...Buffer.from(input)].map((byte) => `\\${byte.toString(8)}`).join("");
  return octal ? `printf '${octal}' | (${steps})` : `(${steps}) </dev/null`;
}
