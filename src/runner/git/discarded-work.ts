import { listOf } from "../../core/caveats.ts";
import { DISCARDED, type Suspicion, type Tree } from "../../core/changes.ts";
import { withoutByproducts } from "../../core/run/byproducts.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import type { RunContext } from "../context.ts";

const LINES_SHOWN = 5;

/** The work of the user and of earlier tasks that `from` holds and `to` has lost, as one suspicion if there is any. */
export async function discardedWork({ state, workspace }: RunContext, from: Tree, to: Tree): Promise<Suspicion[]> {
  const { files, gate } = state;
  const uncommitted = new Set([...gate.uncommitted, ...state.held]);
  const tasks = acceptedTasks(state).flatMap((task) =>
    task.work ? { id: task.id, ...task.work, isCommitted: !uncommitted.has(task) } : [],
  );
  const found = from === to ? [] : await workspace.discarded(from, to, { user: files.userPaths, tasks });
  const paths = withoutByproducts(files.byproducts, [...new Set(found.map(({ path }) => path))]);
  if (paths.length === 0) return [];

  const owners = [...new Set(found.flatMap(({ task }) => task ?? []))];
  const whose = owners.length > 0 ? `Earlier work, of ${listOf(owners)},` : "Uncommitted work that was there before";
  // The user's own lines stay out of the ledger. The reviewer has them in the diff.
  const lost = found.flatMap(({ task, lost }) => (task ? lost : [])).map((line) => `\`${line.trim().slice(0, 80)}\``);
  const sample = lost.length > 0 ? ` The lines lost: ${listOf(lost, LINES_SHOWN)}.` : "";
  return [{ kind: DISCARDED, paths, detail: `${whose} is gone from ${listOf(paths, 10)}.${sample}` }];
}
