import { spawn } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { PawlError } from "../core/errors.ts";
import type { Environment } from "../process/supervisor-types.ts";

/** By default git syncs neither objects nor refs, so a synced ledger could name what a power cut took. */
export const DURABLE = { "core.fsync": "committed,reference,index", "core.fsyncMethod": "fsync" };

const PLUMBING = {
  ...DURABLE,
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  "core.filesRefLockTimeout": "2000",
  "log.showSignature": "false",
};

export interface GitOptions {
  input?: string | Buffer;
  env?: Environment;
}

export interface GitResult {
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

export interface Git {
  /** Whatever the exit status. */
  attempt(args: string[], options?: GitOptions): Promise<GitResult>;
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output without its last line ending. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /** Like `text`, for a query whose exit status 1 means that there is no such thing. */
  lookUp(args: string[]): Promise<string | null>;
  with(env: Environment): Git;
}

export const configFlags = (config: Record<string, string>): string[] =>
  Object.entries(config).flatMap(([key, value]) => ["-c", `${key}=${value}`]);

/** Runs git with no hooks, pager or prompts, and with its messages in English. */
export function gitIn(cwd: string, env: Environment, config: Record<string, string> = PLUMBING): Git {
  async function attempt(args: string[], options: GitOptions = {}): Promise<GitResult> {
    const child = spawn("git", ["--no-pager", ...configFlags(config), ...args], {
      cwd,
      env: { ...env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...options.env },
      // The first Ctrl-C asks pawl to stop cleanly, which needs git to finish.
      detached: true,
    });
    const closed = new Promise<number | null>((resolve, reject) => {
      child.on("close", resolve).on("error", (error) => reject(unstartable(error)));
    });
    child.stdin.on("error", () => {}).end(options.input);
    const [code, stdout, stderr] = await Promise.all([closed, buffer(child.stdout), buffer(child.stderr)]);
    return { code, stdout, stderr: stderr.toString().trim() };
  }
  const bytes = async (args: string[], options?: GitOptions) => outputOf(args, await attempt(args, options));
  return {
    attempt,
    bytes,
    text: async (args, options) => chomp(await bytes(args, options)),
    async lookUp(args) {
      const result = await attempt(args);
      return result.code === 1 ? null : chomp(outputOf(args, result));
    },
    with: (more) => gitIn(cwd, { ...env, ...more }, config),
  };
}

const chomp = (output: Buffer) => output.toString().replace(/\n$/, "");

function outputOf([command]: string[], { code, stdout, stderr }: GitResult): Buffer {
  if (code === 0) return stdout;
  const lock = /Unable to create '(.*\.lock)': File exists/.exec(stderr)?.[1];
  if (lock) throw lockedBy(lock);
  const message = `git ${command} failed: ${stderr || "it was killed"}`;
  if (stderr.includes("Permission denied")) {
    throw new PawlError("waiting", message, "Give yourself access to that path, or add it to .gitignore.");
  }
  throw new PawlError("fault", message);
}

export const lockedBy = (lock: string): PawlError =>
  new PawlError(
    "waiting",
    `Another program has locked the repository: ${lock}`,
    "Let the other git command finish. If none is running, remove that file.",
  );

function unstartable(error: NodeJS.ErrnoException): PawlError {
  return error.code === "ENOENT"
    ? new PawlError("waiting", "The git program was not found.", "Install git, and put it on PATH.")
    : new PawlError("fault", `git could not be started: ${error.message}`);
}
