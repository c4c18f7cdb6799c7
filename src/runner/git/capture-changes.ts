import type { Tree } from "../../core/changes.ts";
import type { CapturedChanges } from "../../core/run/events.ts";
import type { RunContext } from "../context.ts";

/** Tells the paths that were written as work from those that a check left behind. */
export type IsWork = (path: string) => boolean;
export const ALL_WORK: IsWork = () => true;
export const NO_WORK: IsWork = () => false;

/** Takes stock after a program that pawl does not control: git and pawl's files are put back, and the tree is kept. */
export const captureChanges = (context: RunContext, seq: number, isWork: IsWork): Promise<CapturedChanges> =>
  withCapturedChanges(context, seq, isWork, async (captured) => captured);

/** The same, with `use` at work while the tree is being put on its ref. */
export async function withCapturedChanges<Value>(
  context: RunContext,
  seq: number,
  isWork: IsWork,
  use: (captured: CapturedChanges) => Promise<Value>,
): Promise<Value> {
  const { workspace, managed, state } = context;
  const { position } = state.files;
  const undone = [...(position ? await workspace.reclaim(position, `moved/${seq}`) : []), ...managed.reclaim(seq)];
  const tree = await workspace.snapshot();
  const [, value] = await Promise.all([
    tree !== state.files.tree && workspace.keep("snapshots", tree),
    byproductsAfter(context, tree, isWork).then((byproducts) =>
      use({ tree, undone: undone.length > 0 ? undone : undefined, byproducts }),
    ),
  ]);
  return value;
}

/** A snapshot that a ref holds. */
export async function capture({ workspace, state }: RunContext): Promise<Tree> {
  const tree = await workspace.snapshot();
  if (tree !== state.files.tree) await workspace.keep("snapshots", tree);
  return tree;
}

export async function pathsBetween({ workspace }: RunContext, from: Tree, to: Tree): Promise<string[]> {
  return from === to ? [] : (await workspace.changedPaths(from, to)).map(({ path }) => path);
}

/** Whether git still has both sides of a change. A fresh clone has neither. */
export async function isWhole({ workspace }: RunContext, { from, to }: { from: Tree; to: Tree }): Promise<boolean> {
  return (await workspace.has(from)) && workspace.has(to);
}

/** The paths that work has changed since `from`. */
export async function workSince(
  context: RunContext,
  from: Tree,
  to: Tree = context.state.files.tree,
): Promise<string[]> {
  const byproducts = new Set(context.state.files.byproducts);
  return (await pathsBetween(context, from, to)).filter((path) => !byproducts.has(path));
}

/** A file that a check creates, such as a coverage report, is nobody's work until an agent edits it. */
export async function byproductsAfter(context: RunContext, tree: Tree, isWork: IsWork): Promise<string[] | undefined> {
  const { tree: before, byproducts } = context.state.files;
  if (tree === before || (isWork === ALL_WORK && byproducts.length === 0)) return undefined;
  const updated = new Set(byproducts);
  for (const { path, status } of await context.workspace.changedPaths(before, tree)) {
    if (isWork(path) || status === "deleted") updated.delete(path);
    else if (status === "added") updated.add(path);
  }
  return updated.size === byproducts.length && byproducts.every((path) => updated.has(path)) ? undefined : [...updated];
}
