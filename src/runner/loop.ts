import { decide, decideUpkeep } from "../core/decide.ts";
import type { Event, Intent } from "../core/events.ts";
import { conclude } from "../core/rules/verdict.ts";
import { call } from "./effects/call.ts";
import { check } from "./effects/check.ts";
import { commit } from "./effects/commit.ts";
import { mergeJob, runJobs, sweep } from "./effects/jobs.ts";
import { save } from "./effects/save.ts";
import { editPlan, nameRepair, noteDeadEnd, restore, wait } from "./effects/upkeep.ts";
import { takeLetter } from "./letters.ts";
import { readTree } from "./resume/read-tree.ts";
import type { Effect, Session } from "./session.ts";

const EFFECTS: { [Type in Intent["type"]]: Effect<Type> } = {
  "call-started": call,
  "check-started": check,
  "commit-started": commit,
  "jobs-started": runJobs,
  "merge-started": mergeJob,
  "sweep-started": sweep,
  "save-started": save,
  "restore-started": restore,
  "plan-edit-started": editPlan,
  "repair-started": nameRepair,
  "dead-end-started": noteDeadEnd,
  "wait-started": wait,
};

export const PAUSED = "Paused between tasks.";

/** The whole of a run: the core decides, and the shell acts. */
export async function drive(session: Session, mayStart = (_task: string) => true): Promise<void> {
  const { state, signal } = session;
  let takesLetters = true;
  while (!state.run.ended) {
    if (signal.aborted && state.run.conclusion?.verdict !== "INTERRUPTED") {
      session.record(conclude("INTERRUPTED", "Interrupted, with the state saved."));
    }
    if (takesLetters && !state.run.conclusion) await takeLetters(session);
    const event = decide(state);
    const isHeldBack = event.type === "attempt-started" && event.by === "agent" && !mayStart(event.task);
    await perform(session, isHeldBack ? conclude("INCOMPLETE", PAUSED) : event);
    takesLetters = !state.attempt || event.type === "wait-started";
  }
}

/** Takes up a person's decisions. Each finds the files in line with the ledger, and leaves them so. */
export async function takeLetters(session: Session): Promise<void> {
  for (;;) {
    const upkeep = decideUpkeep(session.state);
    if (upkeep) await perform(session, upkeep);
    else if (!(await takeLetter(session))) return;
  }
}

/** Records the event and, if it is an intent, acts on it and records the result. */
async function perform(session: Session, event: Event): Promise<void> {
  session.record(event);
  const { intent } = session.state;
  if ((event.type === "attempt-started" && event.by !== "nobody") || event.type === "wait-started")
    session.passes.clear();
  if (intent) session.record(await (EFFECTS[intent.type] as Effect<Intent["type"]>)(session, intent));
  // No agent was in the checkout, so what has changed there meanwhile is a person's.
  if (intent?.type === "jobs-started") session.record(await readTree(session));
  await session.announce();
}
