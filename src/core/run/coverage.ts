import type { State, Task } from "./state.ts";

/** No passing check has said anything of these tasks' work, so a gate over them has nothing to pass. */
export function isNothingChecked({ checks }: State, tasks: Iterable<Task>): boolean {
  const evidence = new Set([...tasks].map((task) => task.evidence));
  if (evidence.has("checked") || evidence.has("proven")) return false;
  return evidence.has("unchecked") || checks.lastPassed.size === 0;
}
