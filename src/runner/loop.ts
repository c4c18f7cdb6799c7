import { currentAttempt } from "../core/run/attempt.ts";
import { decide, decideUpkeep } from "../core/run/decide.ts";
import type { Event, Intent } from "../core/run/events.ts";
import type { CallerLimits } from "../core/run/rules/caller-limits.ts";
import { conclude } from "../core/run/rules/verdict.ts";
import { mergeJob, removeJobWorktrees, runJobs } from "./agent/jobs.ts";
import { runAgentInCheckout } from "./agent/run-agent.ts";
import { check } from "./checks/check.ts";
import { proveAttempt } from "./checks/proof.ts";
import type { Effect, RunContext } from "./context.ts";
import { applyNextDecision } from "./decisions/apply-decisions.ts";
import { save } from "./files/save.ts";
import { editPlan, nameRepair, noteDeadEnd, restore, wait } from "./files/upkeep.ts";
import { commit } from "./git/commit.ts";
import { readTreeAfter } from "./resume/read-tree.ts";

const EFFECTS: { [Type in Intent["type"]]: Effect<Type> } = {
  "call-started": runAgentInCheckout,
  "check-started": check,
  "proof-started": proveAttempt,
  "commit-started": commit,
  "jobs-started": runJobs,
  "merge-started": mergeJob,
  "sweep-started": removeJobWorktrees,
  "save-started": save,
  "restore-started": restore,
  "plan-edit-started": editPlan,
  "repair-started": nameRepair,
  "dead-end-started": noteDeadEnd,
  "wait-started": wait,
};

/** The whole of a run: the core decides, and the shell acts. */
export async function runLoop(context: RunContext, limits: CallerLimits): Promise<void> {
  const { state, signal } = context;
  let takesDecisions = true;
  while (!state.run.ended) {
    if (signal.aborted && state.run.conclusion?.verdict !== "INTERRUPTED") {
      context.record(conclude("INTERRUPTED", "Interrupted, with the state saved."));
    }
    if (takesDecisions && !state.run.conclusion) await applyDecisions(context);
    const event = decide(state, limits);
    await perform(context, event);
    takesDecisions = !currentAttempt(state) || event.type === "wait-started";
  }
}

/** Takes up a person's decisions. Each finds the files in line with the ledger, and leaves them so. */
export async function applyDecisions(context: RunContext): Promise<void> {
  for (;;) {
    const upkeep = decideUpkeep(context.state);
    if (upkeep) await perform(context, upkeep);
    else if (!(await applyNextDecision(context))) return;
  }
}

/** Records the event and, if it is an intent, acts on it and records the result. */
async function perform(context: RunContext, event: Event): Promise<void> {
  context.record(event);
  const { intent } = context.state;
  if ((event.type === "attempt-started" && event.by !== "nobody") || event.type === "wait-started")
    context.passes.clear();
  if (intent) context.record(await (EFFECTS[intent.type] as Effect<Intent["type"]>)(context, intent));
  if (intent?.type === "jobs-started") await readTreeAfter(context, "jobs");
  if (intent?.type === "wait-started") await readTreeAfter(context, "wait");
  await context.announce();
}
