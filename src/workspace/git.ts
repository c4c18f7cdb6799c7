import { setTimeout as sleep } from "node:timers/promises";
import { PawlError } from "../core/errors.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { type Ask, coprocesses } from "../system/coprocess.ts";
import { direct, type Launcher } from "../system/launcher.ts";
import type { Environment } from "../system/supervisor-types.ts";

/** By default git syncs neither objects nor refs, so a synced ledger could name what a power cut took. */
export const DURABLE = { "core.fsync": "committed,reference,index", "core.fsyncMethod": "fsync" };

/** For an index that is only a cache or a draft. */
export const UNSYNCED_INDEX = { "core.fsync": "committed,reference" };

/** Above this size git streams a file, where it would otherwise hold all of it in memory. */
export const STREAMED = { "core.bigFileThreshold": "16m" };

const PLUMBING = {
  ...DURABLE,
  ...STREAMED,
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

/** Absolute real paths. In a linked worktree `gitDir` is its own, and `commonDir` holds the objects and branches. */
export interface Repository {
  root: string;
  gitDir: string;
  commonDir: string;
}

export interface Git {
  /** Set where it is tied to one working tree. */
  readonly repository?: Repository;
  /** Whatever the exit status. */
  attempt(args: string[], options?: GitOptions): Promise<GitResult>;
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output without its last line ending. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /** Like `text`, for a query whose exit status 1 means that there is no such thing. */
  lookUp(args: string[]): Promise<string | null>;
  /**
   * Puts a request to a command that reads many from stdin, and gives its reply without `end`.
   * The command serves all of the repository's worktrees, so it knows neither this one's HEAD nor its index.
   */
  converse(args: string[], request: string, end: string): Promise<Buffer>;
  with(env: Environment, config?: Record<string, string>): Git;
}

export const configFlags = (config: Record<string, string>): string[] =>
  Object.entries(config).flatMap(([key, value]) => ["-c", `${key}=${value}`]);

/** `fetch`, `switch` and others read every worktree's record, and fail on one that is being made or removed. */
const HALF_MADE = /^fatal: (?:bad object |failed to read .*\/)worktrees\/([^/\s]+)\/(?:HEAD|commondir)/m;
const HALF_MADE_TRIES = 6;

const UNATTENDED = { LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };

/** Runs git with no hooks, pager or prompts, and with its messages in English. */
export const gitIn = (cwd: string, env: Environment, config: Record<string, string> = PLUMBING, launch = direct): Git =>
  gitBy({ launcher: launch({ ...env, ...UNATTENDED }), base: env, cwd }, {}, config);

/** Git for this repository and no other, whatever happens to its `.git` or was inherited from a hook. */
export function gitOf(repository: Repository, env: Environment, launch = direct): Git {
  const { root, gitDir } = repository;
  const base = { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: undefined, GIT_DIFF_OPTS: undefined };
  return gitBy({ launcher: launch({ ...base, ...UNATTENDED }), base, cwd: root, repository }, {}, PLUMBING);
}

const batchCommands = new Map<string, Ask>();

/** Shared by all who would start git with the same arguments, and with the same of what it reads in the environment. */
function batchCommand(args: string[], env: Environment): Ask {
  const read = Object.entries(env).filter(
    ([name, value]) => value && /^(GIT_.*|HOME|XDG_CONFIG_HOME|PATH)$/.test(name),
  );
  const key = JSON.stringify([args, read.sort()]);
  const ask = batchCommands.get(key) ?? coprocesses("git", args, env);
  batchCommands.set(key, ask);
  return ask;
}

function gitBy(
  origin: { launcher: Launcher; base: Environment; cwd: string; repository?: Repository },
  env: Environment,
  config: Record<string, string>,
): Git {
  const { launcher, base, cwd, repository } = origin;
  const flags = configFlags(config);
  const asks = new Map<string, Ask>();

  async function attempt(given: string[], { input, env: more }: GitOptions = {}): Promise<GitResult> {
    const args = ["--no-pager", ...flags, ...given];
    for (let tries = 1; ; await sleep(50 * 2 ** tries++)) {
      const outcome = await launcher("git", { args, cwd, env: { ...env, ...more }, input }).catch((error) => {
        throw unstartable(error);
      });
      const stderr = outcome.stderr.toString().trim();
      const worktree = outcome.code === 0 ? undefined : HALF_MADE.exec(stderr)?.[1];
      if (!worktree) return { ...outcome, stderr };
      if (tries < HALF_MADE_TRIES) continue;
      const fix = `Remove its record: rm -r "$(git rev-parse --git-common-dir)"/worktrees/${shellWord(worktree)}`;
      throw new PawlError("waiting", `git's worktree ${worktree} is half made.`, fix);
    }
  }
  const bytes = async (args: string[], options?: GitOptions) => outputOf(args, await attempt(args, options));
  return {
    repository,
    attempt,
    bytes,
    text: async (args, options) => chomp(await bytes(args, options)),
    async lookUp(args) {
      const result = await attempt(args);
      return result.code === 1 ? null : chomp(outputOf(args, result));
    },
    async converse(args, request, end) {
      const shared = repository && { GIT_DIR: repository.commonDir, GIT_WORK_TREE: undefined };
      const ask =
        asks.get(args.join()) ?? batchCommand([...flags, ...args], { ...base, ...UNATTENDED, ...shared, ...env });
      asks.set(args.join(), ask);
      const { stdout, stderr } = await ask({ request, end });
      return stdout ?? outputOf(args, { code: null, stdout: Buffer.of(), stderr: stderr.toString().trim() });
    },
    with: (more, settings) => gitBy(origin, { ...env, ...more }, { ...config, ...settings }),
  };
}

const chomp = (output: Buffer) => output.toString().replace(/\n$/, "");

function outputOf([command]: string[], { code, stdout, stderr }: GitResult): Buffer {
  if (code === 0) return stdout;
  const lock = /Unable to create '(.*\.lock)': File exists/.exec(stderr)?.[1];
  if (lock) throw lockedBy(lock);
  const message = `git ${command} failed: ${stderr || "it was killed"}`;
  if (NO_SPACE.test(stderr)) throw new PawlError("fault", `The disk is full. (${message})`, NO_SPACE_FIX);
  const [, fix] = FIXES.find(([pattern]) => pattern.test(stderr)) ?? [];
  throw fix ? new PawlError("waiting", message, fix) : new PawlError("fault", message);
}

export const NO_SPACE =
  /No space left on device|quota exceeded|Out of diskspace|File too large|unable to write new.index/i;
export const NO_SPACE_FIX = "Free some space, and run the same command. The state is whole.";

const FIXES: [RegExp, string][] = [
  [/Permission denied|insufficient permission/, "Give yourself access to that path, or add it to .gitignore."],
  [
    /fatal: (?:CR)?LF would be replaced/,
    "core.safecrlf refuses that file. Convert its line endings, or run: git config core.safecrlf warn",
  ],
  [
    /filter.* failed|external filter/,
    "Install the program that .gitattributes names as that file's filter, such as git-lfs.",
  ],
];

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
