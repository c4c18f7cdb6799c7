import { globMatcher } from "../../checks/globs.ts";
import type { Tree } from "../../core/changes.ts";
import type { PersonsChanges } from "../../core/run/events.ts";
import { concernsTask } from "../../core/run/rechecks.ts";
import type { Task } from "../../core/run/state.ts";
import type { RunContext } from "../context.ts";
import { carry, pathsChangedBy } from "../git/persons-move.ts";
import { isWhole } from "../git/trees.ts";

/** What a person's change to `paths`, which left `tree`, means for the tasks that are blocked. */
export async function bearingOnBlocked(
  context: RunContext,
  tree: Tree,
  paths: string[],
): Promise<Pick<PersonsChanges, "touched" | "withSetAside" | "withWork">> {
  const { state, managed, workspace } = context;
  const touched: string[] = [];
  const withWork: Record<string, Tree> = {};
  const isAtStake = ({ block, repair }: Task) => paths.length > 0 && (block || repair);
  const atStake = [...state.tasks.values()].filter(isAtStake);
  const whole = atStake.length > 0 ? await withSetAsideWork(context, tree) : tree;
  for (const task of atStake) {
    const work = await pathsChangedBy(context, task);
    const isNamed = task.files.length > 0 && paths.some(globMatcher(task.files));
    if (isNamed || concernsTask(state, task, { paths, work, body: managed.task(task.id)?.body ?? "" }))
      touched.push(task.id);
    else if (task.block && task.work && work.length > 0) {
      const { from, to } = task.work;
      withWork[task.id] = await carry(context, whole, from, await workspace.graft(to, from, paths));
    }
  }
  return {
    touched,
    withSetAside: whole === tree ? undefined : whole,
    withWork: paths.length > 0 ? withWork : undefined,
  };
}

/** A task was blocked on top of that work, so without it any error would look altered. */
async function withSetAsideWork(context: RunContext, tree: Tree): Promise<Tree> {
  const tasks = [...context.state.tasks.values()].filter(
    ({ savedWork, recheck }) => savedWork && recheck === "set-aside",
  );
  let whole = tree;
  for (const { work } of tasks.sort((one, other) => one.acceptedAt - other.acceptedAt))
    if (work && (await isWhole(context, work))) whole = await carry(context, whole, work.from, work.to);
  return whole;
}
