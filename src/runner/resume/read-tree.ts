import { globMatcher } from "../../checks/globs.ts";
import type { Tree } from "../../core/changes.ts";
import { restorableTrees } from "../../core/run/apply/files.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import type { EventOf, PersonsChanges } from "../../core/run/events.ts";
import { isReverted, leftInOtherClone, userPathsOf } from "../../core/run/persons-changes.ts";
import type { Task } from "../../core/run/state.ts";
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

  const rebased: PersonsChanges["rebased"] = {};
  for (const anchor of restorableTrees(state)) {
    const moved = isKnown && (await workspace.has(anchor)) ? await carry(context, anchor, known, tree, paths) : tree;
    if (moved !== anchor) rebased[anchor] = moved;
  }
  const { commit } = state.files.since;
  const byPawl = await pathsBetween(context, rebased[commit] ?? (commit || tree), tree);
  const base = state.active?.base;
  const inHand = base ? await pathsBetween(context, rebased[base] ?? base, tree) : [];
  const position = await workspace.position();
  const uncommitted = await workspace.uncommitted();
  return {
    type: "tree-read",
    tree,
    position,
    userPaths: userPathsOf(state, { planPath: planPaths.planPath, uncommitted, byPawl, edited: paths, inHand }),
    changed: isKnown ? paths.length : 1,
    rebased,
    touched: await touchedTasks(context, paths),
    reverted: isKnown ? await revertedTasks(context, tree, paths) : leftInOtherClone(state, tree, position),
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

async function touchedTasks(context: RunContext, paths: string[]): Promise<string[]> {
  const changed = new Set(paths);
  const touched: string[] = [];
  for (const task of paths.length > 0 ? context.state.tasks.values() : []) {
    if (!task.block && !task.repair) continue;
    const isNamed = task.files.length > 0 && paths.some(globMatcher(task.files));
    if (isNamed || (await pathsChangedBy(context, task)).some((path) => changed.has(path))) touched.push(task.id);
  }
  return touched;
}

async function revertedTasks(context: RunContext, tree: Tree, paths: string[]): Promise<string[]> {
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

async function pathsChangedBy(context: RunContext, { work }: Task): Promise<string[]> {
  return work && (await isWhole(context, work)) ? pathsBetween(context, work.from, work.to) : [];
}
