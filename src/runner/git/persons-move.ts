import type { Position, Tree } from "../../core/changes.ts";
import { restorableTrees } from "../../core/run/apply/files.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import { isReverted, userPathsAfterMove } from "../../core/run/persons-changes.ts";
import type { Task } from "../../core/run/state.ts";
import type { RunContext } from "../context.ts";
import { unmetArtifacts } from "../files/artifacts.ts";
import { isWhole, pathsBetween } from "./trees.ts";

/** What a person's commits changed. */
export async function pathsMoved(context: RunContext, { head }: Position): Promise<string[] | undefined> {
  const was = context.recorded().position?.head;
  return was && head && (was === head || (await context.workspace.has(was)))
    ? pathsBetween(context, was, head)
    : undefined;
}

/**
 * A person's commit or pull, made while a program ran and left `tree`, becomes the base of the work in hand.
 * Gives the working files that it changed.
 */
export async function takeInMove(context: RunContext, position: Position, tree: Tree): Promise<string[]> {
  const { state, workspace } = context;
  const { tree: before, position: was } = state.files;
  const changed = await pathsBetween(context, before, tree);
  const moved = (await pathsMoved(context, position)) ?? (position.head === was?.head ? [] : changed);
  const isMoved = new Set(moved);
  const paths = changed.filter((path) => isMoved.has(path));
  const asAt = (head: string | null | undefined, base: Tree, some: string[]) =>
    head ? workspace.graft(base, head, some) : base;
  const [from, to] = [await asAt(was?.head, before, paths), await asAt(position.head, before, paths)];

  const rebased: Record<Tree, Tree> = {};
  for (const anchor of new Set([before, ...restorableTrees(state)])) {
    const carried = (await workspace.has(anchor)) ? await carry(context, anchor, from, to) : anchor;
    if (carried !== anchor) rebased[anchor] = carried;
  }
  const anchored = (anchor: Tree) => rebased[anchor] ?? anchor;
  const base = anchored(state.active?.base ?? before);
  if (position.branch !== was?.branch) return setWorkAside(context, position, { from: base, to: tree });

  const userPaths = userPathsAfterMove(state, {
    moved,
    dirty: await pathsBetween(context, base, await asAt(position.head, base, moved)),
    byPawl: await pathsBetween(context, anchored(state.files.since.commit), base),
  });
  context.record({
    type: "head-moved",
    position,
    rebased,
    userPaths,
    reverted: await revertedTasks(context, base, paths),
  });
  return paths;
}

/** The ledger keeps its view of the old branch, so the next run takes in whichever one it finds. */
async function setWorkAside(context: RunContext, { branch }: Position, work: { from: Tree; to: Tree }) {
  const { state, workspace } = context;
  const task = state.active?.id;
  const ref = task === undefined ? undefined : await workspace.keep(`shelved/${task}`, work.to);
  if (task !== undefined) await workspace.restore(work.to, work.from, `shelved/${task}`);
  context.record({ type: "branch-switched", branch, shelved: ref === undefined ? undefined : { ...work, ref } });
  return [];
}

/** Between two programs, there is no work to set aside. */
export async function hasSwitchedBranch(context: RunContext): Promise<boolean> {
  const was = context.recorded().position;
  const branch = await context.workspace.branch();
  if (!was || branch === was.branch) return false;
  context.record({ type: "branch-switched", branch });
  return true;
}

/** `anchor`, with a person's change in it. Where that conflicts, their version of the file wins. */
export async function carry({ workspace }: RunContext, anchor: Tree, from: Tree, to: Tree): Promise<Tree> {
  if (from === to) return anchor;
  let merged = await workspace.merge(anchor, from, to);
  if ("conflicts" in merged) {
    const { conflicts } = merged;
    const theirs = await workspace.graft(anchor, to, conflicts);
    const rest = await workspace.merge(theirs, await workspace.graft(from, to, conflicts), to);
    merged = "tree" in rest ? rest : { tree: theirs };
  }
  await workspace.keep("snapshots", merged.tree);
  return merged.tree;
}

/** The accepted tasks whose work a person's change to `paths` has taken out of `tree`. */
export async function revertedTasks(context: RunContext, tree: Tree, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const reverted: string[] = [];
  for (const task of paths.length > 0 ? acceptedTasks(context.state) : []) {
    if (task.artifacts) {
      if (unmetArtifacts(context.planPaths.root, task.artifacts).length > 0) reverted.push(task.id);
      continue;
    }
    const work = await pathsChangedBy(context, task);
    if (!task.work || !work.some((path) => changed.has(path))) continue;
    const remaining = new Set(await pathsBetween(context, task.work.from, tree));
    if (isReverted(context.state, task, tree, work, remaining)) reverted.push(task.id);
  }
  return reverted;
}

export async function pathsChangedBy(context: RunContext, { work }: Task): Promise<string[]> {
  return work && (await isWhole(context, work)) ? pathsBetween(context, work.from, work.to) : [];
}
