import { currentAttempt } from "../core/run/attempt.ts";
import { decide, decideUpkeep } from "../core/run/decide.ts";
import type { Event, EventOf, Intent } from "../core/run/events.ts";
import type { CallerLimits } from "../core/run/rules/caller-limits.ts";
import { conclude } from "../core/run/rules/verdict.ts";
import { mergeJob, removeJobWorktrees } from "./agent/jobs.ts";
import { runAgentInCheckout } from "./agent/run-agent.ts";
import { RunningJobs } from "./agent/running-jobs.ts";
import { check } from "./checks/check.ts";
import { proveAttempt } from "./checks/proof.ts";
import type { Effect, RunContext } from "./context.ts";
import { applyNextDecision } from "./decisions/apply-decisions.ts";
import { pendingDecisions } from "./decisions/inbox.ts";
import { save } from "./files/save.ts";
import { editPlan, nameRepair, noteDeadEnd, restore, wait } from "./files/upkeep.ts";
import { commit } from "./git/commit.ts";
import { readTreeAfter } from "./resume/read-tree.ts";

const EFFECTS: { [Type in Exclude<Intent["type"], "jobs-started">]: Effect<Type> } = {
  "call-started": runAgentInCheckout,
  "check-started": check,
  "proof-started": proveAttempt,
  "commit-started": commit,
  "merge-started": mergeJob,
  "sweep-started": removeJobWorktrees,
  "save-started": save,
  "restore-started": restore,
  "plan-edit-started": editPlan,
  "repair-started": nameRepair,
  "dead-end-started": noteDeadEnd,
  "wait-started": wait,
};

/** The whole of a run: the core decides, and the shell acts. One effect at a time is in the checkout, and jobs run beside it. */
export async function runLoop(given: RunContext, limits: CallerLimits): Promise<void> {
  const jobs = new RunningJobs(given, () => {
    // A limit that is shared learns what a job spent only when the loop announces it.
    if (!limits.isSharedBudgetSpent) fillPlaces();
  });
  const { context } = jobs;
  const { state, signal, planPaths } = context;
  const next = () => decide(state, limits, () => pendingDecisions(planPaths).length > 0);

  function startJobs(event: EventOf<"jobs-started">): void {
    context.record(event);
    jobs.start({ ...event, seq: state.seq });
  }

  function fillPlaces(): void {
    for (let event = next(); event?.type === "jobs-started" && !signal.aborted; event = next()) startJobs(event);
  }

  async function collectJobs(wasIdle: boolean): Promise<void> {
    if ((await jobs.collect()) || wasIdle) await readTreeAfter(context, "jobs");
    await context.announce();
  }

  let takesDecisions = true;
  try {
    while (!state.run.ended) {
      if (signal.aborted && state.openJobs.size === 0 && state.run.conclusion?.verdict !== "INTERRUPTED") {
        context.record(conclude("INTERRUPTED", "Interrupted, with the state saved."));
      }
      if (takesDecisions && !state.run.conclusion && !signal.aborted) await applyDecisions(context);
      const event: Event | undefined = signal.aborted && state.openJobs.size > 0 ? undefined : next();
      // After a setback the checkout may be in the middle of a person's merge, and is left for the next run to read.
      const isIdle = !event && !state.run.setback;
      if (!event) await jobs.nextEnd();
      else if (event.type === "jobs-started") startJobs(event);
      else await perform(context, event, fillPlaces);
      await collectJobs(isIdle);
      takesDecisions = !currentAttempt(state) || event?.type === "wait-started";
    }
  } finally {
    await jobs.endAll();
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
async function perform(context: RunContext, event: Event, meanwhile?: () => void): Promise<void> {
  context.record(event);
  const { intent } = context.state;
  if ((event.type === "attempt-started" && event.by !== "nobody") || event.type === "wait-started")
    context.passes.clear();
  if (intent) {
    meanwhile?.();
    context.record(await (EFFECTS[intent.type] as Effect<Intent["type"]>)(context, intent));
  }
  if (intent?.type === "wait-started") await readTreeAfter(context, context.state.openJobs.size > 0 ? "jobs" : "wait");
  await context.announce();
}
