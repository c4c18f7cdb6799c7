import { globMatcher } from "../../checks/globs.ts";
import type { Tree } from "../../core/changes.ts";
import type { PersonsChanges } from "../../core/run/events.ts";
import { concernsTask } from "../../core/run/rechecks.ts";
import type { Task } from "../../core/run/state.ts";
import type { RunContext } from "../context.ts";
import { carry, pathsChangedBy } from "../git/persons-move.ts";

/** What a person's change to `paths`, which left `tree`, means for the tasks that are blocked. */
export async function bearingOnBlocked(
  context: RunContext,
  tree: Tree,
  paths: string[],
): Promise<Pick<PersonsChanges, "touched" | "withWork">> {
  const { state, managed, workspace } = context;
  const touched: string[] = [];
  const withWork: Record<string, Tree> = {};
  const isAtStake = ({ block, repair }: Task) => paths.length > 0 && (block || repair);
  for (const task of [...state.tasks.values()].filter(isAtStake)) {
    const work = await pathsChangedBy(context, task);
    const isNamed = task.files.length > 0 && paths.some(globMatcher(task.files));
    if (isNamed || concernsTask(state, task, { paths, work, body: managed.task(task.id)?.body ?? "" }))
      touched.push(task.id);
    else if (task.block && task.work && work.length > 0) {
      const { from, to } = task.work;
      withWork[task.id] = await carry(context, tree, from, await workspace.graft(to, from, paths));
    }
  }
  return { touched, withWork: paths.length > 0 ? withWork : undefined };
}
