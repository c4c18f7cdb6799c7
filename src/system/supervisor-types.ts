export type Environment = Record<string, string | undefined>;

/** Starts programs so that nothing they start outlives them, or pawl. */
export interface Supervisor {
  /** If there is one, every program runs in it, unless it is `trusted`. */
  readonly sandbox?: Sandbox;
  /** Never rejects for anything that the program does. Rejects if the log cannot be written. */
  run(spec: ProcessSpec): Promise<ProcessResult>;
  /** Ends all that is still running, then the watchdog. */
  close(): Promise<void>;
}

export interface ProcessSpec {
  command: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment. `PWD` and the marker that identifies descendants are added. */
  env: Environment;
  /** Text that is written and then closed, or a stream that is piped. Default: closed at once. */
  stdin?: string | NodeJS.ReadableStream;
  /** Both streams go here, masked and capped. Its folder is created. */
  log?: string;
  /** Limits count only time awake. */
  timeoutMs?: number;
  idleMs?: number;
  /** While this is true silence is expected, and the idle limit waits. */
  busy?: () => boolean;
  /** Ends the program and its descendants. */
  signal?: AbortSignal;
  /** Each line, not masked, without its line ending. Longer lines than `maxLineLength` are cut. */
  onLine?: (line: string, stream: "stdout" | "stderr") => void;
  maxLineLength?: number;
  /**
   * For a program that streams a text in pieces, a line for each: the piece in this line of stdout, if it is such a
   * line. The log gets the pieces joined, as the mask would not know a secret that is spread over several.
   */
  pieceIn?: (line: string) => string | undefined;
  /** What it leaves running (a database from `setup`) lives until the supervisor closes. */
  linger?: boolean;
  /** Awaited when it has exited and left processes running, just before they are ended. */
  onLeftovers?: (areAlive: () => Promise<boolean>) => Promise<void>;
  /** What it needs in the sandbox, beyond what every program has. */
  access?: Access;
  /** It runs no code from the workspace, and so runs outside the sandbox. */
  trusted?: boolean;
}

export interface Access {
  /** Absolute paths. One that ends in `/` is made if it is missing. Credentials under these and `read` are not hidden. */
  write?: readonly string[];
  /** Absolute paths that are read-only, even inside one of `write`. */
  read?: readonly string[];
  /** Variables that it keeps, though they look like secrets. `NAME_*` is all that begin so. */
  env?: readonly string[];
  /** It may write to git's folder, but not to pawl's files there or to another worktree's. */
  writesGit?: boolean;
  readOnlyWorkspace?: boolean;
}

/** A write that the sandbox refused, and what a person can do about it. */
export interface Refusal {
  path: string;
  fix: string;
}

/** Confines a program to the working tree that it starts in. */
export interface Sandbox {
  readonly name: string;
  /** The temporary folder, which all the programs of a run share. */
  readonly temp: string;
  /** The words to put before the command, and the changes to its environment. */
  confine(spec: Pick<ProcessSpec, "cwd" | "env" | "access">): { prefix: string[]; env: Environment };
  /** The write that this text from the program says was refused, if the sandbox is what refused it. */
  refusalIn(text: string, spec: Pick<ProcessSpec, "cwd" | "access">): Refusal | undefined;
  close(): void;
}

export type ProcessResult = { ms: number } & (
  | { end: "exited"; code: number }
  | { end: "signalled"; signal: string }
  | { end: "timeout" | "idle" | "aborted" }
  | { end: "unstartable"; error: string }
);
