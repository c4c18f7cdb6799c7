import type { AgentFailure, Denial, Role, Usage } from "../core/agent.ts";
import type { Environment, ProcessSpec } from "../system/supervisor-types.ts";
import type { Price } from "./prices.ts";

/** One way to reach a model. Failures of the agent are results: `call` rejects only for faults of pawl or the disk. */
export interface Agent {
  /** A built-in agent's name, or the program's name for `command` and `acp`. */
  readonly name: string;
  /** Whether a later call can continue a session. If not, it must be given the whole prompt again. */
  readonly resumes: boolean;
  readonly reportsCost: boolean;
  /** Looks at the installation without calling a model. */
  inspect(): Promise<AgentReport>;
  call(request: AgentRequest): Promise<AgentResult>;
}

export type AgentReport =
  | { installed: false; fix: string }
  | {
      installed: true;
      version?: string;
      /** What a call will be billed to, as far as can be seen: "the API key in ANTHROPIC_API_KEY". */
      billing?: string;
      /** For an agent that gives no cost of its own: whether it reports tokens, and whether they have a price. */
      metering?: Metering;
      /** An untested version, no login in sight. Each says what to do. */
      warnings: string[];
    };

export interface Metering {
  tokens: "always" | "never" | "unknown";
  model?: string;
  isPriced?: boolean;
}

export interface AgentRequest extends Pick<ProcessSpec, "onLeftovers"> {
  /** Only `work` may edit. */
  role: Role;
  prompt: string;
  cwd: string;
  /** Added to the user's environment: `PAWL_ROLE` and the like. */
  env: Environment;
  /** The session to continue, with what it has used so far, for agents that report running totals. */
  resume?: { session: string; used: Usage };
  /** Overrides the agent's model. */
  model?: string;
  /** What the call may spend. It is ended between two requests once it has. */
  maxUsd?: number;
  maxTokens?: number;
  timeoutMs: number;
  idleMs: number;
  /** How long one of its shell commands may take, for an agent that sets a limit of its own. */
  commandTimeoutMs?: number;
  /** More that it may write in the sandbox, such as its hooks' memory. */
  writable?: string[];
  /** Where the transcript goes. */
  log: string;
  signal: AbortSignal;
  /** The command that serves hooks, to which the event's name is appended. Used by agents that can load hooks. */
  hook?: readonly string[];
  /** Called as soon as the session is worth resuming, at the model's first answer, so that it survives a kill. */
  onSession(session: string): void;
  /** One short line on what the agent is doing now. */
  onActivity(text: string): void;
}

export type AgentResult = { usage?: Usage } & (
  | { end: "replied"; reply: string; denials: Denial[] }
  | { end: "failed"; failure: AgentFailure }
  | { end: "interrupted" }
);

export type BuiltInAgent = "claude" | "codex" | "pi" | "gemini" | "opencode";
export type AcpAgentName = "copilot" | "cursor" | "qwen" | "kilo" | "cline" | "goose" | "kimi" | "vibe" | "auggie";

/** An agent as the settings describe it. `allow` lists paths that Claude Code may write though it protects them. */
export type AgentSpec = { model?: string; args?: string[]; price?: Price; allow?: string[] } & (
  | { name: BuiltInAgent | AcpAgentName }
  | { command: string[] }
  | { acp: string[] }
);
