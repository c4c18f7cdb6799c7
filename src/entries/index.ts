export type { Agent, AgentReport, AgentRequest, AgentResult } from "../agents/agent.ts";
export { work } from "../commands/event-stream.ts";
export { type ProveOptions, proveChange as prove } from "../commands/prove.ts";
export { history, status } from "../commands/queries.ts";
export { type QueueOptions, runPlans } from "../commands/run-plans.ts";
export type { Usage } from "../core/agent.ts";
export { type ErrorKind, PawlError } from "../core/errors.ts";
export type { ProveResult } from "../core/proof/outcome.ts";
export type { Decision, Event, Evidence } from "../core/run/events.ts";
export type { Status, TaskStatus, Verdict } from "../core/run/status.ts";
export type { Entry } from "../ledger/entry.ts";
export {
  recordDecision as decide,
  type Uptake,
  withdrawDecision as withdraw,
} from "../runner/decisions/record-decision.ts";
export { runPlan } from "../runner/run-plan.ts";
export type { PlanAddress } from "../runner/start/locate.ts";
export type { Overview, WorkOptions } from "../runner/start/options.ts";
