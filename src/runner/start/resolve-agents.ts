import { join } from "node:path";
import type { Agent, AgentReport, AgentSpec } from "../../agents/agent.ts";
import { createAgent, detectAgent } from "../../agents/create.ts";
import { PawlError } from "../../core/errors.ts";
import type { PlanTask } from "../../core/plan.ts";
import type { RunSettings } from "../../core/run/settings.ts";
import { routeTask } from "../../profiles/routes/route.ts";
import type { Route } from "../../profiles/routes/route-types.ts";
import { agentsByRole } from "../../settings/resolve.ts";
import { BUILT_IN_AGENTS } from "../../settings/schema.ts";
import type { Supervisor } from "../../system/supervisor-types.ts";
import type { RunContext } from "../context.ts";
import type { Inputs } from "./inputs.ts";
import type { WorkOptions } from "./options.ts";

/** The agents of a run, under the ids by which the ledger knows them. */
export interface ResolvedAgents {
  agents: Map<string, Agent>;
  reports: Map<string, AgentReport>;
  roles: RunSettings["agents"];
  routeOf: RunContext["routeOf"];
}

const HELPERS = ["review", "split"] as const;
const LIFECYCLE = ["discover", "plan", "compound"] as const;

export async function resolveAgents(
  inputs: Pick<Inputs, "planPaths" | "env" | "settings"> & Partial<Pick<Inputs, "state" | "found">>,
  supervisor: Supervisor,
  options: WorkOptions,
): Promise<ResolvedAgents> {
  const { planPaths, env, settings } = inputs;
  const host = { supervisor, env, root: planPaths.root, dir: join(planPaths.store, "agents") };
  const cast = agentsByRole(settings, options.agent, { name: detectAgent(env, planPaths.root) ?? "claude" });
  const ids = new Map<string, string>();
  const agents = new Map<string, Agent>();
  const reports = new Map<string, AgentReport>();

  async function add(agent: Agent, model?: string): Promise<string> {
    const name = model ? `${agent.name}:${model}` : agent.name;
    let id = name;
    for (let copy = 2; agents.has(id); copy++) id = `${name}#${copy}`;
    agents.set(id, agent);
    reports.set(id, await agent.inspect());
    return id;
  }
  /** One that is not installed is passed over, unless that leaves none. */
  async function enlist(specs: AgentSpec[]): Promise<string[]> {
    const listed = new Set<string>();
    for (const spec of specs) {
      const id = ids.get(keyOf(spec)) ?? (await add(await createAgent(spec, host), spec.model));
      ids.set(keyOf(spec), id);
      listed.add(id);
    }
    const installed = [...listed].filter((id) => reports.get(id)?.installed);
    return installed.length > 0 ? installed : [...listed];
  }

  const work = options.worker ? [await add(options.worker)] : await enlist(cast.work);
  const roles: ResolvedAgents["roles"] = { work, review: [], split: [], discover: [], plan: [], compound: [] };
  if (cast.retry && !options.worker) roles.retry = await enlist(cast.retry);
  const hasLifecycle = options.feature !== undefined || inputs.state?.lifecycle;
  for (const role of hasLifecycle ? [...HELPERS, ...LIFECYCLE] : HELPERS) roles[role] = await enlist(cast[role]);
  // --agent speaks for every step of a pipeline.
  const steps = options.worker || options.agent ? undefined : inputs.found?.document.agents;
  for (const spec of steps?.values() ?? []) await enlist([spec]);
  const specOf = ({ agent = cast.work[0], model }: Pick<Route, "agent" | "model">) =>
    agent && { ...agent, model: model ?? agent.model };
  const routes = settings.routes ?? {};
  for (const route of options.worker ? [] : Object.values(routes)) {
    if (route.agent || route.model) await enlist([specOf(route) ?? []].flat());
  }
  // A route looks at the project's files, and is asked for many times in one attempt.
  let last: { task: PlanTask; route: ReturnType<typeof routeTask> } | undefined;
  const routeOf = (task: PlanTask) => {
    const own = steps?.get(task.id);
    if (task.artifacts)
      return own && { name: task.id, brief: "", checklist: [], verify: [], agentId: ids.get(keyOf(own)) };
    if (last?.task !== task) last = { task, route: routeTask(task, { root: planPaths.root, routes }) };
    const { route } = last;
    const spec = route && !options.worker && (route.agent || route.model) ? specOf(route) : undefined;
    return route && { ...route, agentId: spec && ids.get(keyOf(spec)) };
  };
  return { agents, reports, roles, routeOf };
}

/** A role with no installed agent would stop the run only when its turn came, perhaps hours later. */
export function assertInstalled(
  { roles, reports, routeOf }: ResolvedAgents,
  { settings, found }: Inputs,
  options: WorkOptions,
): void {
  const steps = found.document.plan.tasks.filter(({ artifacts }) => artifacts).map((step) => routeOf(step)?.agentId);
  const workers = steps.length > 0 ? steps.map((id) => (id ? [id] : roles.work)) : [roles.work];
  const others = [settings.review === "never" ? [] : roles.review, ...LIFECYCLE.map((role) => roles[role])];
  const needed = options.worker ? [] : [...workers, roles.retry ?? [], ...others];
  for (const [id = ""] of needed) {
    const report = reports.get(id);
    if (!report || report.installed) continue;
    if (settings.agent || settings.roles || options.agent || steps.includes(id)) {
      throw new PawlError("waiting", `The agent ${id} is not installed.`, report.fix);
    }
    throw new PawlError(
      "waiting",
      `No agent was found on the PATH. pawl looked for ${BUILT_IN_AGENTS.join(", ")}.`,
      report.fix,
      "For any other program, set `agent: { command: [program, argument] }` in pawl.yaml.",
    );
  }
}

const keyOf = ({ model, args, price, allow, ...program }: AgentSpec) =>
  JSON.stringify([program, model, args, price, allow]);
