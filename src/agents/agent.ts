import type { AgentFailure, Denial, Role, Usage } from "../core/agent.ts";
import type { Environment } from "../system/supervisor-types.ts";

/** One way to reach a model. Failures of the agent are results: `call` rejects only for faults of pawl or the disk. */
export interface Agent {
  /** `claude`, `codex`, `pi`, `gemini`, `opencode`, or the program's name for `command` and `acp`. */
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
      /** An untested version, no login in sight. Each says what to do. */
      warnings: string[];
    };

export interface AgentRequest {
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
  maxUsd?: number;
  timeoutMs: number;
  idleMs: number;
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

/** An agent as the settings describe it. */
export type AgentSpec = { model?: string; args?: string[] } & (
  | { name: BuiltInAgent }
  | { command: string[] }
  | { acp: string[] }
);
