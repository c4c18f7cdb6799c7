import type { Tree } from "../../core/changes.ts";
import { ALL_WORK, type IsWork, updateByproducts, withoutByproducts } from "../../core/run/byproducts.ts";
import type { CapturedChanges } from "../../core/run/events.ts";
import type { Work } from "../../core/run/state.ts";
import type { RunContext } from "../context.ts";

/** After a program that pawl does not control: git and pawl's files are put back, and the tree is kept. */
export const captureChanges = (context: RunContext, seq: number, isWork: IsWork): Promise<CapturedChanges> =>
  withCapturedChanges(context, seq, isWork, async (captured) => captured);

/** The same, with `use` at work while the tree is being put on its ref. */
export async function withCapturedChanges<Value>(
  context: RunContext,
  seq: number,
  isWork: IsWork,
  use: (captured: CapturedChanges) => Promise<Value>,
): Promise<Value> {
  const { workspace, managed, snapshotRef } = context;
  const { position, tree: before } = context.recorded();
  const undone = [...(position ? await workspace.reclaim(position, `moved/${seq}`) : []), ...managed.reclaim(seq)];
  const tree = await workspace.snapshot();
  const [, value] = await Promise.all([
    tree !== before && workspace.keep(snapshotRef, tree),
    byproductsAfter(context, tree, isWork).then((byproducts) =>
      use({ tree, undone: undone.length > 0 ? undone : undefined, byproducts }),
    ),
  ]);
  return value;
}

/** A snapshot that a ref holds. */
export async function capture({ workspace, snapshotRef, recorded }: RunContext): Promise<Tree> {
  const tree = await workspace.snapshot();
  if (tree !== recorded().tree) await workspace.keep(snapshotRef, tree);
  return tree;
}

export async function pathsBetween({ workspace }: RunContext, from: Tree, to: Tree): Promise<string[]> {
  return from === to ? [] : (await workspace.changedPaths(from, to)).map(({ path }) => path);
}

/** Whether git still has both sides of a change. A fresh clone has neither. */
export async function isWhole({ workspace }: RunContext, { from, to }: Work): Promise<boolean> {
  return (await workspace.has(from)) && workspace.has(to);
}

/** The paths that work has changed since `from`. */
export async function workSince(context: RunContext, from: Tree, to = context.recorded().tree): Promise<string[]> {
  return withoutByproducts(context.state.files.byproducts, await pathsBetween(context, from, to));
}

/** The list of byproducts once the files are `tree`, if it differs. */
export async function byproductsAfter(context: RunContext, tree: Tree, isWork: IsWork): Promise<string[] | undefined> {
  const { byproducts } = context.state.files;
  const before = context.recorded().tree;
  if (tree === before || (isWork === ALL_WORK && byproducts.length === 0)) return undefined;
  return updateByproducts(byproducts, await context.workspace.changedPaths(before, tree), isWork);
}
