import { basename, join } from "node:path";
import { findProgram, userFolders } from "../system/environment.ts";
import type { Access, Environment } from "../system/supervisor-types.ts";
import { accessOf, PROVIDER_KEYS } from "./access.ts";
import { KNOWN_ACP_AGENTS } from "./acp/known-agents.ts";
import type { Adapter, AgentHost } from "./adapter.ts";
import type { AcpAgentName, Agent, AgentSpec, BuiltInAgent } from "./agent.ts";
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
  if ("command" in spec) {
    const argv = [...spec.command, ...args];
    return commandAgent(argv, spec.model, await accessByProgram(argv, host), host);
  }
  if ("name" in spec && isBuiltIn(spec.name)) {
    return (await import("./native.ts")).nativeAgent(await ADAPTERS[spec.name](), spec, host);
  }
  const known = "name" in spec ? KNOWN_ACP_AGENTS[spec.name as AcpAgentName] : undefined;
  const argv = [...("acp" in spec ? spec.acp : (known?.argv ?? [])), ...args];
  return (await import("./acp/agent.ts")).acpAgent(argv, spec, await accessByProgram(argv, host), host, known);
}

const isBuiltIn = (name: string): name is BuiltInAgent => Object.hasOwn(ADAPTERS, name);

/** What a program needs in the sandbox, judged by its name. One that pawl does not know keeps the providers' keys. */
async function accessByProgram([program = "", ...args]: string[], { env, dir }: AgentHost): Promise<Access> {
  const name = basename(program);
  if (isBuiltIn(name)) return accessOf((await ADAPTERS[name]()).state(env, dir), args);
  const known = Object.values(KNOWN_ACP_AGENTS).find(({ argv }) => argv[0] === name);
  return {
    write: known?.state.map((folder) => join(userFolders(env).home, folder, "/")),
    env: [...(known?.variables ?? []), ...(!known || known.anyProvider ? PROVIDER_KEYS : [])],
  };
}

/** The first built-in agent that is installed. */
export function detectAgent(env: Environment, root: string): BuiltInAgent | undefined {
  return (Object.keys(ADAPTERS) as BuiltInAgent[]).find((name) => findProgram(name, env, root));
}
