import type { Tree } from "../core/changes.ts";
import type { Aftermath } from "../core/events.ts";
import type { Session } from "./session.ts";

/** Tells the paths that were written as work from those that a check left behind. */
export type IsWork = (path: string) => boolean;
export const ALL_WORK: IsWork = () => true;
export const NO_WORK: IsWork = () => false;

/** Takes stock after a program that pawl does not control: git and pawl's files are put back, and the tree is kept. */
export const takeStock = (session: Session, seq: number, isWork: IsWork): Promise<Aftermath> =>
  withStock(session, seq, isWork, async (aftermath) => aftermath);

/** The same, with `use` at work while the tree is being put on its ref. */
export async function withStock<Value>(
  session: Session,
  seq: number,
  isWork: IsWork,
  use: (aftermath: Aftermath) => Promise<Value>,
): Promise<Value> {
  const { workspace, own, state } = session;
  const { position } = state.files;
  const undone = [...(position ? await workspace.reclaim(position, `moved/${seq}`) : []), ...own.reclaim(seq)];
  const tree = await workspace.snapshot();
  const [, value] = await Promise.all([
    tree !== state.files.tree && workspace.keep("snapshots", tree),
    byproductsAfter(session, tree, isWork).then((byproducts) =>
      use({ tree, undone: undone.length > 0 ? undone : undefined, byproducts }),
    ),
  ]);
  return value;
}

/** A snapshot that a ref holds. */
export async function capture({ workspace, state }: Session): Promise<Tree> {
  const tree = await workspace.snapshot();
  if (tree !== state.files.tree) await workspace.keep("snapshots", tree);
  return tree;
}

export async function pathsBetween({ workspace }: Session, from: Tree, to: Tree): Promise<string[]> {
  return from === to ? [] : (await workspace.changedPaths(from, to)).map(({ path }) => path);
}

/** Whether git still has both sides of a change. A fresh clone has neither. */
export async function isWhole({ workspace }: Session, { from, to }: { from: Tree; to: Tree }): Promise<boolean> {
  return (await workspace.has(from)) && workspace.has(to);
}

/** The paths that work has changed since `from`. */
export async function workSince(session: Session, from: Tree, to: Tree = session.state.files.tree): Promise<string[]> {
  const byproducts = new Set(session.state.files.byproducts);
  return (await pathsBetween(session, from, to)).filter((path) => !byproducts.has(path));
}

/** A file that a check creates, such as a coverage report, is nobody's work until an agent edits it. */
export async function byproductsAfter(session: Session, tree: Tree, isWork: IsWork): Promise<string[] | undefined> {
  const { tree: before, byproducts } = session.state.files;
  if (tree === before || (isWork === ALL_WORK && byproducts.length === 0)) return undefined;
  const updated = new Set(byproducts);
  for (const { path, status } of await session.workspace.changedPaths(before, tree)) {
    if (isWork(path) || status === "deleted") updated.delete(path);
    else if (status === "added") updated.add(path);
  }
  return updated.size === byproducts.length && byproducts.every((path) => updated.has(path)) ? undefined : [...updated];
}
