import type { Position, Tree } from "../changes.ts";
import { acceptedTasks } from "./decisions.ts";
import type { State, Task } from "./state.ts";

/** Lists of paths, as git gives them when a run starts. */
export interface PathFacts {
  planPath: string;
  uncommitted: string[];
  /** Changed since pawl's last commit, a person's edits aside. */
  byPawl: string[];
  /** Changed by a person since the last event. */
  edited: string[];
  /** Changed by the work of the active task, or by work that is about to be taken out. */
  inHand: string[];
}

/** All that is uncommitted is the user's, but for what pawl alone has changed. So is what the work in hand has discarded. */
export function userPathsOf({ files }: State, { planPath, uncommitted, byPawl, edited, inHand }: PathFacts): string[] {
  const ours = new Set([...byPawl, ...files.byproducts, ...files.leftOut.map(({ path }) => path), planPath]);
  for (const path of [...files.userPaths, ...edited]) ours.delete(path);
  const isOwn = (path: string) => files.own.some((own) => path === own || path.startsWith(`${own}/`));
  const candidates = new Set([...uncommitted, ...files.userPaths.filter((path) => inHand.includes(path))]);
  return [...candidates].filter((path) => !ours.has(path) && (path === planPath || !isOwn(path)));
}

/**
 * Whether a person's edit to an accepted task's files has taken its tick away. `work` is the paths that the task
 * changed, and `remaining` those that still differ, in `tree`, from what they were before it.
 */
export function isReverted(state: State, task: Task, tree: Tree, work: string[], remaining: Set<string>): boolean {
  // Work that was never committed is gone if the tree is that of the last commit, as after `git reset --hard`.
  const isThrownAway =
    tree === state.files.since.commit && (task.state === "held" || state.gate.uncommitted.includes(task));
  return isThrownAway || !work.some((path) => remaining.has(path));
}

/** A fresh clone has what was committed, and no more. If HEAD has moved, a person may have committed finished work. */
export function leftInOtherClone(state: State, tree: Tree, { head }: Position): string[] {
  const hasNoMore = head === state.files.position?.head || tree === state.files.since.commit;
  return acceptedTasks(state)
    .filter((task) => task.state === "held" || (hasNoMore && state.gate.uncommitted.includes(task)))
    .map(({ id }) => id);
}

/** `moved`: what their commits changed. `dirty`: those of them that differ from HEAD before the work in hand. */
export function userPathsAfterMove(
  { files }: State,
  facts: { moved: string[]; dirty: string[]; byPawl: string[] },
): string[] {
  const [moved, byPawl, known] = [new Set(facts.moved), new Set(facts.byPawl), new Set(files.userPaths)];
  return [
    ...files.userPaths.filter((path) => !moved.has(path)),
    ...facts.dirty.filter((path) => known.has(path) || !byPawl.has(path)),
  ];
}
