import type { State } from "../../core/run/state.ts";
import { findPlanChanges } from "../../runner/start/plan-changes.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { writeDurably } from "../../system/disk.ts";

/** Ticks or unticks boxes as a person would, between runs. */
export function markTasks(planPaths: PlanPaths, state: State, kind: "tick" | "untick", tasks: string[]): void {
  const { document } = findPlanChanges(planPaths, state);
  document.apply(tasks.map((task) => ({ kind, task, note: state.tasks.get(task)?.tickNote })));
  writeDurably(planPaths.plan, document.text());
}
