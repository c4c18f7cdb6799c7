import { listOf } from "../../core/caveats.ts";
import type { Tree } from "../../core/changes.ts";
import { isDisposable } from "../../core/file-kinds.ts";
import { withoutByproducts } from "../../core/run/byproducts.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import type { RunContext } from "../context.ts";
import { note, pathsBetween } from "./capture-changes.ts";

/**
 * Names what was written in the checkout while a task was checked there, where that is easy to miss: a try that loses
 * takes it away, and beside jobs it may be the work of another task's agent.
 */
export async function noteStrayWrites(context: RunContext, seq: number, tree: Tree, fixed: Set<string>): Promise<void> {
  const { active, openJobs, files } = context.state;
  if (!active || tree === files.tree || (!active.tries && openJobs.size === 0)) return;
  const expected = [...files.byproducts, ...files.unchecked, ...fixed];
  const written = withoutByproducts(expected, await pathsBetween(context, files.tree, tree));
  const paths = written.filter((path) => !isDisposable(path));
  if (paths.length === 0) return;

  const changed = `${listOf(paths)} changed in the checkout while`;
  if (!active.tries) {
    const text = `${changed} ${active.id} was checked and jobs ran. A check did that, or you, or an agent by an absolute path. An edited file counts as the work of ${active.id}, and a new one is left uncommitted.`;
    return note(context, [{ kind: "outside", text }]);
  }
  const ref = await context.workspace.keep(`void/${seq}`, tree);
  const undo = `git restore --source=${shellWord(ref)} -- ${paths.map(shellWord).join(" ")}`;
  const text = `${changed} attempt ${active.attempt?.try} of ${active.id} was checked. Unless that attempt is chosen, the edit is set aside with it. If it is yours: ${undo}`;
  note(context, [{ kind: "outside", text }]);
}
