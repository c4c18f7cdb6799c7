import { listOf } from "../../core/caveats.ts";
import { DISCARDED, type Suspicion, type Tree } from "../../core/changes.ts";
import { withoutByproducts } from "../../core/run/byproducts.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import type { EarlierWork } from "../../workspace/workspace.ts";
import type { RunContext } from "../context.ts";
import { note } from "./capture-changes.ts";

const LINES_SHOWN = 5;

/** The work of the user and of earlier tasks that `from` holds and `to` has lost, as one suspicion if there is any. */
export async function discardedWork(
  { state, workspace, job }: RunContext,
  from: Tree,
  to: Tree,
  user = state.files.userPaths,
): Promise<Suspicion[]> {
  const { files, gate } = state;
  const uncommitted = new Set([...gate.uncommitted, ...state.held]);
  // A job cannot lose what landed after it started.
  const tasks: EarlierWork["tasks"] = [];
  for (const task of acceptedTasks(state)) {
    const { id, work, acceptedAt } = task;
    if (work && acceptedAt < (job?.seq ?? Infinity))
      tasks.push({ id, from: work.from, to: work.to, isCommitted: !uncommitted.has(task) });
  }
  const leftOut = [...files.leftOut.map(({ path }) => path), ...files.withheld];
  const found =
    from === to ? [] : await workspace.discarded(from, to, { user, head: files.position?.head, tasks, leftOut });
  const paths = withoutByproducts(files.byproducts, [...new Set(found.map(({ path }) => path))]);
  if (paths.length === 0) return [];

  const owners = [...new Set(found.flatMap(({ task }) => task ?? []))];
  const whose = owners.length > 0 ? `Earlier work, of ${listOf(owners)},` : "Uncommitted work that was there before";
  // The user's own lines stay out of the ledger. The reviewer has them in the diff.
  const lost = found.flatMap(({ task, lost }) => (task ? lost : [])).map((line) => `\`${line.trim().slice(0, 80)}\``);
  const sample = lost.length > 0 ? ` The lines lost: ${listOf(lost, LINES_SHOWN)}.` : "";
  return [{ kind: DISCARDED, paths, detail: `${whose} is gone from ${listOf(paths, 10)}.${sample}` }];
}

/** For what a person or a check did, where there is no attempt to refuse. */
export async function noteUndoneWork(context: RunContext, tree: Tree): Promise<void> {
  const before = context.recorded().tree;
  for (const { paths, detail } of await discardedWork(context, before, tree, [])) {
    const undo = `git restore --source=${before} -- ${paths.map(shellWord).join(" ")}`;
    note(context, [
      { kind: "outside", text: `Files changed while the checks ran. ${detail} To bring it back: ${undo}` },
    ]);
  }
}
