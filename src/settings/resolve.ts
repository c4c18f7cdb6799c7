import type { AgentSpec } from "../agents/agent.ts";
import type { Role } from "../core/agent.ts";
import type { Check } from "../core/checks.ts";
import { PawlError } from "../core/errors.ts";
import { AGENT_NAMES, type Settings } from "./schema.ts";

export const DEFAULT_LIMITS = {
  retries: 2,
  blockers: 5,
  cycles: 10,
  backoff: 2000,
  outage: 60 * 60_000,
  idle: 10 * 60_000,
  attempt: 60 * 60_000,
  check: 30 * 60_000,
  quick: 10_000,
  proof: 2 * 60_000,
};

/** A `backoff` that is set without `outage` gets one round of calls. */
export const limitsOf = ({ limits }: Settings): typeof DEFAULT_LIMITS => ({
  ...DEFAULT_LIMITS,
  ...(limits?.backoff !== undefined && { outage: 0 }),
  ...limits,
});

export const detectsChecks = ({ checks }: Settings): boolean => checks === undefined || checks?.detected === true;

/** The checks that `pawl.yaml` gives, or nothing when it leaves them to be detected. */
export function configuredChecks({ checks }: Settings): Check[] | undefined {
  if (checks === undefined) return undefined;
  return (["task", "phase", "final"] as const).flatMap((tier) =>
    Object.entries(checks?.[tier] ?? {}).map(([name, check]) => ({ name, tier, ...check })),
  );
}

export type RoleAgents = Record<Role, AgentSpec[]> & { retry?: AgentSpec[] };

/** The agents for each role. `--agent` replaces those that work, and those of any role that names none. */
export function agentsByRole(settings: Settings, asked: string | undefined, detected: AgentSpec): RoleAgents {
  const chosen = asked?.split(",").map((name) => specNamed(settings, name.trim()));
  const cast = (role: keyof RoleAgents): AgentSpec[] => {
    const { agent: own, ...tuning } = settings.roles?.[role] ?? {};
    if ((role === "work" || role === "retry") && chosen && own) return chosen;
    const usual = role === "retry" ? cast("work") : (chosen ?? settings.agent ?? [detected]);
    // A price is that of one model.
    return (own ?? usual).map((spec) => ({ ...spec, ...("model" in tuning && { price: undefined }), ...tuning }));
  };
  return {
    work: cast("work"),
    retry: settings.roles?.retry && cast("retry"),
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
