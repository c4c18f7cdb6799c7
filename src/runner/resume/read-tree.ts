import { globMatcher } from "../../checks/globs.ts";
import type { Position, Tree } from "../../core/changes.ts";
import { restorableTrees } from "../../core/run/apply/files.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import type { EventOf, PersonsChanges } from "../../core/run/events.ts";
import type { Task } from "../../core/run/state.ts";
import { forgetTestLists } from "../checks/test-lists.ts";
import type { RunContext } from "../context.ts";
import { unmetArtifacts } from "../files/artifacts.ts";
import { capture, isWhole, pathsBetween } from "../git/capture-changes.ts";

/** Holds the working tree against the ledger. Whatever differs is a person's change. */
export async function readTree(context: RunContext): Promise<EventOf<"tree-read">> {
  const { workspace, state, planPaths } = context;
  const tree = await capture(context);
  const known = state.files.tree || tree;
  const isKnown = await workspace.has(known);
  const paths = isKnown ? await pathsBetween(context, known, tree) : [];
  if (tree !== known) forgetTestLists(planPaths);

  const rebased: PersonsChanges["rebased"] = {};
  for (const anchor of restorableTrees(state)) {
    const moved = isKnown && (await workspace.has(anchor)) ? await carry(context, anchor, known, tree, paths) : tree;
    if (moved !== anchor) rebased[anchor] = moved;
  }
  const { commit } = state.files.since;
  const pawls = await pathsBetween(context, rebased[commit] ?? (commit || tree), tree);
  const base = state.active?.base;
  const inHand = base ? await pathsBetween(context, rebased[base] ?? base, tree) : [];
  const position = await workspace.position();
  return {
    type: "tree-read",
    tree,
    position,
    userPaths: await userPathsOf(context, pawls, paths, inHand),
    changed: isKnown ? paths.length : 1,
    rebased,
    touched: await touchedTasks(context, paths),
    reverted: isKnown ? await revertedTasks(context, tree, paths) : leftInOtherClone(context, tree, position),
  };
}

/** `anchor`, with the person's change in it. Where that conflicts, their version of the file wins. */
async function carry({ workspace }: RunContext, anchor: Tree, from: Tree, to: Tree, paths: string[]): Promise<Tree> {
  if (from === to || anchor === from) return anchor === from ? to : anchor;
  const merged = await workspace.merge(anchor, from, to);
  const tree = "tree" in merged ? merged.tree : await workspace.graft(anchor, to, paths);
  await workspace.keep("snapshots", tree);
  return tree;
}

/** All that is uncommitted is the user's, but for what pawl alone has changed. So is what the work in hand has discarded. */
async function userPathsOf(
  { workspace, state, planPaths }: RunContext,
  pawls: string[],
  edited: string[],
  inHand: string[],
) {
  const ours = new Set([...pawls, ...state.files.byproducts, planPaths.planPath]);
  for (const path of [...state.files.userPaths, ...edited]) ours.delete(path);
  const isOwn = (path: string) => state.files.own.some((own) => path === own || path.startsWith(`${own}/`));
  const uncommitted = new Set([
    ...(await workspace.uncommitted()),
    ...state.files.userPaths.filter((path) => inHand.includes(path)),
  ]);
  return [...uncommitted].filter((path) => !ours.has(path) && (path === planPaths.planPath || !isOwn(path)));
}

async function touchedTasks(context: RunContext, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const touched: string[] = [];
  for (const task of paths.length > 0 ? context.state.tasks.values() : []) {
    if (!task.block && !task.repair) continue;
    const isNamed = task.files.length > 0 && paths.some(globMatcher(task.files));
    if (isNamed || (await workOf(context, task)).some((path) => changed.has(path))) touched.push(task.id);
  }
  return touched;
}

/** A tick does not stand once every file of its task is back as it was. */
async function revertedTasks(context: RunContext, tree: Tree, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const reverted: string[] = [];
  for (const task of paths.length > 0 ? acceptedTasks(context.state) : []) {
    if (task.artifacts) {
      if (unmetArtifacts(context.planPaths.root, task.artifacts).length > 0) reverted.push(task.id);
      continue;
    }
    const work = await workOf(context, task);
    if (!task.work || !work.some((path) => changed.has(path))) continue;
    const remaining = new Set(await pathsBetween(context, task.work.from, tree));
    if (!work.some((path) => remaining.has(path)) || isThrownAway(context, task, tree)) reverted.push(task.id);
  }
  return reverted;
}

/** Work that was never committed is gone if the tree is that of the last commit, as after `git reset --hard`. */
function isThrownAway({ state }: RunContext, task: Task, tree: Tree): boolean {
  return tree === state.files.since.commit && (task.state === "held" || state.gate.uncommitted.includes(task));
}

/** A fresh clone has what was committed, and no more. If HEAD has moved, a person may have committed finished work. */
function leftInOtherClone({ state }: RunContext, tree: Tree, { head }: Position): string[] {
  const hasNoMore = head === state.files.position?.head || tree === state.files.since.commit;
  return acceptedTasks(state)
    .filter((task) => task.state === "held" || (hasNoMore && state.gate.uncommitted.includes(task)))
    .map(({ id }) => id);
}

async function workOf(context: RunContext, { work }: Task): Promise<string[]> {
  return work && (await isWhole(context, work)) ? pathsBetween(context, work.from, work.to) : [];
}
