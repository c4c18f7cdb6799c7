import { attemptEvents } from "./apply/attempts.ts";
import { callEvents } from "./apply/calls.ts";
import { checkEvents } from "./apply/checks.ts";
import { decisionEvents } from "./apply/decisions.ts";
import { fileEvents } from "./apply/files.ts";
import { gateEvents } from "./apply/gates.ts";
import { gitEvents } from "./apply/git.ts";
import type { Handlers } from "./apply/handlers.ts";
import { closeJobs, jobEvents } from "./apply/jobs.ts";
import { lifecycleEvents } from "./apply/lifecycle.ts";
import { planEvents } from "./apply/plan.ts";
import { proofEvents } from "./apply/proof.ts";
import { runEvents } from "./apply/runs.ts";
import { tryEvents } from "./apply/tries.ts";
import type { Event, Intent, Topic } from "./events.ts";
import type { Stage, State } from "./state.ts";

const HANDLERS: Handlers = {
  ...runEvents,
  ...planEvents,
  ...fileEvents,
  ...gitEvents,
  ...decisionEvents,
  ...attemptEvents,
  ...callEvents,
  ...checkEvents,
  ...proofEvents,
  ...gateEvents,
  ...jobEvents,
  ...tryEvents,
  ...lifecycleEvents,
};

const INTENTS: Record<Intent["type"], true> = {
  "call-started": true,
  "check-started": true,
  "proof-started": true,
  "jobs-started": true,
  "merge-started": true,
  "sweep-started": true,
  "save-started": true,
  "restore-started": true,
  "plan-edit-started": true,
  "repair-started": true,
  "dead-end-started": true,
  "commit-started": true,
  "wait-started": true,
};

export const isIntent = (event: Event): event is Intent => event.type in INTENTS;

export const hasOpenIntent = ({ intent, openJobs }: State): boolean => intent !== undefined || openJobs.size > 0;

/** Folds one event into the state. It works in place, so that folding a ledger costs no more than its length. */
export function apply(state: State, event: Event, at: number): void {
  state.seq++;
  state.now = at;
  const handler = HANDLERS[event.type] as ((state: State, event: Event) => void) | undefined;
  handler?.(state, event);

  if (event.type === "jobs-started") state.openJobs.set(state.seq, event.jobs);
  else if (isIntent(event)) state.intent = { ...event, seq: state.seq };
  else if ("intent" in event && event.type !== "session-opened") {
    if (state.openJobs.has(event.intent)) closeJobs(state, event.intent);
    else state.intent = undefined;
  }

  const stage = stageAfter(event);
  if (!stage || stage === state.stage.name) return;
  const { visit, cycle } = state.stage;
  state.stage = { name: stage, visit: visit + 1, cycle: stage === "VERIFYING" ? cycle + 1 : cycle };
}

const STAGE_OF_TOPIC: Partial<Record<Topic, Stage>> = {
  discover: "DISCOVERING",
  plan: "PLANNING",
  review: "REVIEWING",
  compound: "COMPOUNDING",
};

function stageAfter(event: Event): Stage | undefined {
  if (event.type === "attempt-started" || event.type === "jobs-started") return "WORKING";
  if (event.type === "check-started" && event.purpose === "gate") return "VERIFYING";
  if (event.type === "call-started") return STAGE_OF_TOPIC[event.topic];
  if (event.type === "run-ended" && (event.verdict === "COMPLETED" || event.verdict === "BLOCKED"))
    return event.verdict;
  return undefined;
}
