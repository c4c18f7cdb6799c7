import type { State } from "../../core/state.ts";
import { writeDurably } from "../../ledger/disk.ts";
import { findPlanChanges } from "../find-plan.ts";
import type { Places } from "../places.ts";

/** Ticks or unticks boxes as a person would, between runs. */
export function markTasks(places: Places, state: State, kind: "tick" | "untick", tasks: string[]): void {
  const { document } = findPlanChanges(places, state);
  document.apply(tasks.map((task) => ({ kind, task, note: state.tasks.get(task)?.note })));
  writeDurably(places.plan, document.text());
}
