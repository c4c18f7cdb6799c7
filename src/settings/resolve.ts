import type { AgentSpec } from "../agents/agent.ts";
import type { Check } from "../core/checks.ts";
import { PawlError } from "../core/errors.ts";
import type { RunSettings } from "../core/run/settings.ts";
import { AGENT_NAMES, type Settings } from "./schema.ts";

export const DEFAULT_LIMITS = {
  retries: 2,
  blockers: 5,
  cycles: 10,
  backoff: 2000,
  idle: 10 * 60_000,
  attempt: 60 * 60_000,
  check: 30 * 60_000,
  quick: 10_000,
};

export const limitsOf = (settings: Settings): typeof DEFAULT_LIMITS => ({ ...DEFAULT_LIMITS, ...settings.limits });

export const detectsChecks = ({ checks }: Settings): boolean => checks === undefined || checks?.detected === true;

/** The checks that `pawl.yaml` gives, or nothing when it leaves them to be detected. */
export function configuredChecks({ checks }: Settings): Check[] | undefined {
  if (checks === undefined) return undefined;
  return (["task", "phase", "final"] as const).flatMap((tier) =>
    Object.entries(checks?.[tier] ?? {}).map(([name, check]) => ({ name, tier, ...check })),
  );
}

export type RoleAgents = Record<keyof RunSettings["agents"], AgentSpec[]>;

/** The agents for each role. `--agent` replaces those that work, and those of any role that names none. */
export function agentsByRole(settings: Settings, asked: string | undefined, detected: AgentSpec): RoleAgents {
  const chosen = asked?.split(",").map((name) => specNamed(settings, name.trim()));
  const cast = (role: keyof RoleAgents): AgentSpec[] => {
    const { agent: own, ...tuning } = settings.roles?.[role] ?? {};
    if (role === "work" && chosen && own) return chosen;
    return (own ?? chosen ?? settings.agent ?? [detected]).map((spec) => ({ ...spec, ...tuning }));
  };
  return {
    work: cast("work"),
    review: cast("review"),
    split: cast("split"),
    discover: cast("discover"),
    plan: cast("plan"),
    compound: cast("compound"),
  };
}

function specNamed(settings: Settings, name: string): AgentSpec {
  const configured = settings.agent?.find((spec) => ("name" in spec ? spec.name === name : name in spec));
  const builtIn = AGENT_NAMES.find((known) => known === name);
  if (configured) return configured;
  if (builtIn) return { name: builtIn };
  throw new PawlError(
    "usage",
    `--agent: there is no agent called "${name}".`,
    `Choose one of ${AGENT_NAMES.join(", ")}. For any other program, set \`agent: { command: [program, argument] }\` in pawl.yaml.`,
  );
}
