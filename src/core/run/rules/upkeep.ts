import type { Event } from "../events.ts";
import type { State } from "../state.ts";
import { commitWork } from "./gates.ts";
import { sweepWorktrees } from "./jobs.ts";
import { conclude } from "./verdict.ts";

export function restoreTree({ files }: State): Event | undefined {
  const { to, paths, keepAs = "" } = files.wanted ?? {};
  return to === undefined ? undefined : { type: "restore-started", to, paths, keepAs };
}

export function writePlan({ plan }: State): Event | undefined {
  return plan.unwritten.length > 0 ? { type: "plan-edit-started", edits: [...plan.unwritten] } : undefined;
}

export function noteDeadEnd({ deadEnds: [task] }: State): Event | undefined {
  return task === undefined ? undefined : { type: "dead-end-started", task };
}

/** Finished work is still committed, and what was set up is torn down, however the run ends. */
export function endRun(state: State): Event | undefined {
  const { conclusion, settings, setback } = state.run;
  if (!conclusion) return undefined;
  const commit = conclusion.verdict === "INTERRUPTED" || setback ? undefined : commitWork(state);
  const owed = commit ?? sweepWorktrees(state);
  if (owed) return owed;
  if (settings.teardown && !state.run.tornDown && (!settings.setup || state.checks.setUp !== undefined)) {
    return { type: "check-started", purpose: "teardown", tasks: [], since: state.files.tree };
  }
  return { type: "run-ended", verdict: conclusion.verdict };
}

export function stopEarly({ run }: State): Event | undefined {
  if (run.setback) return { type: "concluded", conclusion: run.setback };
  return run.stopAsked ? conclude("INCOMPLETE", "Stopped, as asked.") : undefined;
}
