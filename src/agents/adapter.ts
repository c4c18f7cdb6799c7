import type { AgentFailure, AgentFailureKind, Denial, Usage } from "../core/agent.ts";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import type { AgentState } from "./access.ts";
import type { AgentRequest, BuiltInAgent } from "./agent.ts";

export interface AgentHost {
  supervisor: Supervisor;
  /** The user's environment, without the forge token. */
  env: Environment;
  root: string;
  /** A private folder for policy files and sessions. It is made when a call first needs it. */
  dir: string;
}

/** All that is particular to one agent's CLI. It is data and pure functions: the driver does the rest. */
export interface Adapter<Line = never> {
  name: BuiltInAgent;
  /** The npm package, and the version of it that the tests drive. */
  package: string;
  tested: string;
  reportsCost: boolean;
  /** How to log in. */
  login: string;
  /** The first that is present says what a call is billed to. */
  accounts(env: Environment, home: string): Account[];
  state(env: Environment, dir: string): AgentState;
  /** Finds the model in its settings, for an agent whose cost is estimated. */
  modelSetting?: RegExp;
  /** For an agent that says more about a session in a file than in its output. */
  sessionLog?(env: Environment): SessionLog;
  /** Set when its own settings bound its retries, so that the driver need not count them. */
  boundsRetries?: boolean;
  /** Set when it may end with no last event, and exit status 0 then means that it finished. */
  finishesByExit?: boolean;
  launch(call: Call): Launch;
  /** Reads one JSON line of stdout. */
  read(line: Line, context: Context): AgentEvent[];
  /** The text of a line that holds one piece of a streamed answer. Empty if a later line has the whole of it. */
  pieceIn?(line: Line): string | undefined;
  readStderr?(line: string, context: Context): AgentEvent[];
}

export interface SessionLog<Line = never> {
  /** The path of the file, once it exists. */
  find(session: string): string | undefined;
  read(line: Line): AgentEvent[];
}

export type Account = { billing: string } & ({ variable: string } | { file: string; holds?: RegExp });

export interface Call extends Pick<AgentRequest, "cwd" | "model" | "maxUsd" | "idleMs" | "commandTimeoutMs" | "hook"> {
  readOnly: boolean;
  /** Set when it runs in pawl's sandbox. */
  sandboxTemp?: string;
  allow: readonly string[];
  resume?: string;
  /** The user's own arguments and environment. */
  args: readonly string[];
  env: Environment;
  dir: string;
}

export interface Launch {
  args: string[];
  /** Laid over the user's environment. */
  env?: Environment;
  /** Contents by path, to be written first. */
  files?: Record<string, string>;
}

export interface Clock {
  now: number;
  /** The zone of a time that names none. Default: the system's. */
  zone?: string;
}

export interface Context extends Clock {
  /** What the session had used before this call. */
  used?: Usage;
  cwd?: string;
  isSandboxed?: boolean;
  /** What a tool that is still running was given. */
  inputOf?(id: string): unknown;
}

/** What every agent's output is translated into. */
export type AgentEvent =
  | { type: "session"; id: string }
  /** It has turned to the model: from here on, silence outside a tool is the provider's. */
  | { type: "asking" }
  | { type: "tool-started"; id: string; text: string; input?: unknown }
  /** With no `id`, every tool has ended. */
  | { type: "tool-ended"; id?: string }
  | { type: "denied"; denial: Denial }
  | { type: "text"; text: string; continues?: boolean }
  /** The model that the counts after it are for. */
  | { type: "model"; name: string }
  /** A running count, which stands until a `billed` takes its place. */
  | { type: "used"; usage: Usage }
  | { type: "billed"; usage: Usage }
  /** The call's whole cost so far, from an agent that reports it apart from the tokens. */
  | { type: "cost"; usd: number }
  /** When the provider said to come back, for a failure that is reported apart from it. */
  | { type: "resets"; at: number }
  /** A request failed, and the agent means to try again. `bounded`: it soon gives up by itself, and is left to. */
  | { type: "retrying"; failure: AgentFailure; bounded?: boolean }
  /** A failure that stands unless it goes on to finish. With `fatal`, it is not given the chance. */
  | { type: "failed"; failure: AgentFailure; fatal?: boolean }
  | { type: "finished" };

/** For the adapters' tables of error codes. */
export type KindsByCode = Record<string, AgentFailureKind | undefined>;
