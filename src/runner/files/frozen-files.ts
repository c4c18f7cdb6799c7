import { join, relative } from "node:path";
import { isLogName } from "../../core/file-kinds.ts";
import type { State } from "../../core/run/state.ts";
import type { WorkOptions } from "../start/options.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

/**
 * The files whose changes are no task's work: a log that the user had uncommitted, a file that takes pawl's own
 * output, and the plan in the place that a task moved it to.
 */
export function frozenFiles(
  planPaths: PlanPaths,
  state: () => State,
  { isOutput }: WorkOptions,
): (path: string) => boolean {
  const outputs = new Set<string>();
  return (path) => {
    if (path === relative(planPaths.root, planPaths.plan)) return true;
    if (!state().files.userPaths.includes(path)) return false;
    if (isLogName(path) || outputs.has(path) || isOutput?.(join(planPaths.root, path))) outputs.add(path);
    return outputs.has(path);
  };
}
