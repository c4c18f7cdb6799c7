import type { AgentFailure, AgentFailureKind } from "./agent.ts";
import type { Diagnosis, FailureClass } from "./failure.ts";

type Row = [blame: FailureClass, cause: string, next: string];

/** Transient failures are waited out, and user-correctable ones end the run. Only the rest are charged. */
const AGENT_FAILURES: Record<AgentFailureKind, Row> = {
  outage: ["transient", "The provider is not answering.", "Run the same command when it is back."],
  "usage-limit": ["transient", "The usage limit is reached.", "Run the same command after it resets."],
  "session-lost": ["transient", "The agent could not find its session.", "Run the same command to start a new one."],
  login: ["user-correctable", "The agent is not logged in.", "Log in, or set a valid API key."],
  "no-credit": ["user-correctable", "The account has no credit.", "Add credit, or choose another agent."],
  "missing-program": ["user-correctable", "The agent's program is missing.", "Install it, or correct `agent:`."],
  misconfigured: ["user-correctable", "The agent refused its settings.", "Correct its model, arguments or settings."],
  budget: ["user-correctable", "The spending cap was reached.", "Raise --max-cost."],
  sandbox: ["user-correctable", "The sandbox refused a write.", "Add the path to `sandbox: { write: [] }`."],
  crash: ["agent-correctable", "The agent crashed.", "Read its transcript for the cause, in `pawl ui`."],
  stall: ["agent-correctable", "The agent went silent.", "Avoid commands that wait for input, or raise limits.idle."],
  refusal: ["permanent", "The model refused the task.", "Reword the task."],
  "out-of-time": ["permanent", "The agent ran out of time.", "Split the task, or raise limits.attempt."],
  "out-of-turns": ["permanent", "The agent ran out of turns.", "Split the task."],
  "out-of-context": ["permanent", "The agent ran out of context.", "Split the task."],
};

export function diagnoseAgent({ kind, error, fix }: AgentFailure, fingerprint: string = kind): Diagnosis {
  const [blame, cause, next] = AGENT_FAILURES[kind];
  return { class: blame, kind, cause, next: fix ?? next, error: error || cause, fingerprint };
}

export const isCharged = ({ class: blame }: Diagnosis): boolean =>
  blame === "agent-correctable" || blame === "permanent";
