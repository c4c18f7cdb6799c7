export type Environment = Record<string, string | undefined>;

/** Starts programs so that none outlives its job, or pawl. */
export interface Supervisor {
  /** Never rejects for anything that the program does. Rejects if the log cannot be written. */
  run(job: ProcessSpec): Promise<ProcessResult>;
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
  /** Ends the job and its descendants. */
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
}

export type ProcessResult = { ms: number } & (
  | { end: "exited"; code: number }
  | { end: "signalled"; signal: string }
  | { end: "timeout" | "idle" | "aborted" }
  | { end: "unstartable"; error: string }
);
