import { findProgram } from "../system/environment.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Adapter, AgentHost } from "./adapter.ts";
import type { Agent, AgentSpec, BuiltInAgent } from "./agent.ts";
import { commandAgent } from "./command.ts";

/** In the order in which they are looked for. */
const ADAPTERS: Record<BuiltInAgent, () => Promise<Adapter>> = {
  claude: async () => (await import("./adapters/claude.ts")).claude,
  codex: async () => (await import("./adapters/codex.ts")).codex,
  pi: async () => (await import("./adapters/pi.ts")).pi,
  gemini: async () => (await import("./adapters/gemini.ts")).gemini,
  opencode: async () => (await import("./adapters/opencode.ts")).opencode,
};

export async function createAgent(spec: AgentSpec, host: AgentHost): Promise<Agent> {
  const args = spec.args ?? [];
  if ("command" in spec) return commandAgent([...spec.command, ...args], spec.model, host);
  if ("acp" in spec) return (await import("./acp/agent.ts")).acpAgent([...spec.acp, ...args], spec.model, host);
  const { nativeAgent } = await import("./native.ts");
  return nativeAgent(await ADAPTERS[spec.name](), spec, host);
}

/** The first built-in agent that is installed. */
export function detectAgent(env: Environment, root: string): BuiltInAgent | undefined {
  return (Object.keys(ADAPTERS) as BuiltInAgent[]).find((name) => findProgram(name, env, root));
}
