import { globMatcher } from "../../checks/globs.ts";
import { anchorsOf } from "../../core/apply/files.ts";
import type { Position, Tree } from "../../core/changes.ts";
import { acceptedTasks } from "../../core/decisions.ts";
import type { EventOf, PersonsChanges } from "../../core/events.ts";
import type { Task } from "../../core/state.ts";
import { capture, isWhole, pathsBetween } from "../aftermath.ts";
import { unmetArtifacts } from "../artifacts.ts";
import type { Session } from "../session.ts";
import { forgetTestLists } from "../test-lists.ts";

/** Holds the working tree against the ledger. Whatever differs is a person's change. */
export async function readTree(session: Session): Promise<EventOf<"tree-read">> {
  const { workspace, state, places } = session;
  const tree = await capture(session);
  const known = state.files.tree || tree;
  const isKnown = await workspace.has(known);
  const paths = isKnown ? await pathsBetween(session, known, tree) : [];
  if (tree !== known) forgetTestLists(places);

  const rebased: PersonsChanges["rebased"] = {};
  for (const anchor of anchorsOf(state)) {
    const moved = isKnown && (await workspace.has(anchor)) ? await carry(session, anchor, known, tree, paths) : tree;
    if (moved !== anchor) rebased[anchor] = moved;
  }
  const { commit } = state.files.since;
  const pawls = await pathsBetween(session, rebased[commit] ?? (commit || tree), tree);
  const base = state.active?.base;
  const inHand = base ? await pathsBetween(session, rebased[base] ?? base, tree) : [];
  const position = await workspace.position();
  return {
    type: "tree-read",
    tree,
    position,
    userPaths: await userPathsOf(session, pawls, paths, inHand),
    changed: isKnown ? paths.length : 1,
    rebased,
    touched: await touchedTasks(session, paths),
    reverted: isKnown ? await revertedTasks(session, tree, paths) : leftInOtherClone(session, tree, position),
  };
}

/** `anchor`, with the person's change in it. Where that conflicts, their version of the file wins. */
async function carry({ workspace }: Session, anchor: Tree, from: Tree, to: Tree, paths: string[]): Promise<Tree> {
  if (from === to || anchor === from) return anchor === from ? to : anchor;
  const merged = await workspace.merge(anchor, from, to);
  const tree = "tree" in merged ? merged.tree : await workspace.graft(anchor, to, paths);
  await workspace.keep("snapshots", tree);
  return tree;
}

/** All that is uncommitted is the user's, but for what pawl alone has changed. So is what the work in hand has discarded. */
async function userPathsOf({ workspace, state, places }: Session, pawls: string[], edited: string[], inHand: string[]) {
  const ours = new Set([...pawls, ...state.files.byproducts, places.planPath]);
  for (const path of [...state.files.userPaths, ...edited]) ours.delete(path);
  const isOwn = (path: string) => state.files.own.some((own) => path === own || path.startsWith(`${own}/`));
  const uncommitted = new Set([
    ...(await workspace.uncommitted()),
    ...state.files.userPaths.filter((path) => inHand.includes(path)),
  ]);
  return [...uncommitted].filter((path) => !ours.has(path) && (path === places.planPath || !isOwn(path)));
}

async function touchedTasks(session: Session, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const touched: string[] = [];
  for (const task of paths.length > 0 ? session.state.tasks.values() : []) {
    if (!task.block && !task.repair) continue;
    const isNamed = task.files.length > 0 && paths.some(globMatcher(task.files));
    if (isNamed || (await workOf(session, task)).some((path) => changed.has(path))) touched.push(task.id);
  }
  return touched;
}

/** A tick does not stand once every file of its task is back as it was. */
async function revertedTasks(session: Session, tree: Tree, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const reverted: string[] = [];
  for (const task of paths.length > 0 ? acceptedTasks(session.state) : []) {
    if (task.artifacts) {
      if (unmetArtifacts(session.places.root, task.artifacts).length > 0) reverted.push(task.id);
      continue;
    }
    const work = await workOf(session, task);
    if (!task.work || !work.some((path) => changed.has(path))) continue;
    const remaining = new Set(await pathsBetween(session, task.work.from, tree));
    if (!work.some((path) => remaining.has(path)) || isThrownAway(session, task, tree)) reverted.push(task.id);
  }
  return reverted;
}

/** Work that was never committed is gone if the tree is that of the last commit, as after `git reset --hard`. */
function isThrownAway({ state }: Session, task: Task, tree: Tree): boolean {
  return tree === state.files.since.commit && (task.state === "held" || state.gate.uncommitted.includes(task));
}

/** A fresh clone has what was committed, and no more. If HEAD has moved, a person may have committed finished work. */
function leftInOtherClone({ state }: Session, tree: Tree, { head }: Position): string[] {
  const hasNoMore = head === state.files.position?.head || tree === state.files.since.commit;
  return acceptedTasks(state)
    .filter((task) => task.state === "held" || (hasNoMore && state.gate.uncommitted.includes(task)))
    .map(({ id }) => id);
}

async function workOf(session: Session, { work }: Task): Promise<string[]> {
  return work && (await isWhole(session, work)) ? pathsBetween(session, work.from, work.to) : [];
}
