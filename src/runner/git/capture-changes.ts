import { existsSync } from "node:fs";
import { type Caveat, listOf } from "../../core/caveats.ts";
import type { Tree } from "../../core/changes.ts";
import { PawlError } from "../../core/errors.ts";
import { isDisposable } from "../../core/file-kinds.ts";
import { ALL_WORK, editedAmong, type IsWork, updateByproducts, withoutByproducts } from "../../core/run/byproducts.ts";
import type { CapturedChanges } from "../../core/run/events.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import type { Program, Writer } from "../../workspace/workspace.ts";
import type { RunContext } from "../context.ts";
import { findMovedPlan } from "../files/moved-plan.ts";
import { undoTicks } from "../files/other-plans.ts";
import { acceptProposals } from "../files/proposals.ts";
import { pathsMoved, takeInMove } from "./persons-move.ts";
import { pathsBetween } from "./trees.ts";

export { isWhole, pathsBetween } from "./trees.ts";

/** After a program that pawl does not control: git and pawl's files are put back, and the tree is kept. */
export async function captureChanges(
  context: RunContext,
  seq: number,
  isWork: IsWork,
  program: Program = "check",
): Promise<CapturedChanges> {
  const { workspace, managed, planPaths, snapshotRef } = context;
  const { position, tree: before } = context.recorded();
  const git = position && (await workspace.endWatch(program, position, `moved/${seq}`));
  const moved = (git?.position && (await pathsMoved(context, git.position))) ?? [];
  if (moved.includes("pawl.yaml") && !(await workspace.uncommitted()).includes("pawl.yaml"))
    managed.adopt(planPaths.settings);
  const isPlanGone = !existsSync(managed.planFile);
  const reclaimed = [
    ...(git?.undone ?? []),
    ...managed.reclaim(seq),
    ...context.otherPlans.flatMap((plan) => undoTicks(plan, context.repository.root)),
  ];
  const undone = reclaimed.length > 0 ? reclaimed : undefined;
  note(context, git?.caveats ?? []);
  if (git?.caveats.length && !(await workspace.has(before))) throw snapshotsLost();
  if (git?.unfinished) {
    context.record({ type: "git-in-use", command: git.unfinished });
    return { tree: before, undone };
  }

  const tree = await snapshotAfter(context, program);
  if (tree !== before) await workspace.keep(snapshotRef, tree);
  if (isPlanGone && isWork === ALL_WORK) await findMovedPlan(context, before, tree);
  const pulled = git?.position ? await takeInMove(context, git.position, tree) : [];
  if (git?.position && git.position.branch !== position?.branch) return { tree: context.recorded().tree, undone };
  if (moved.includes(planPaths.planPath)) acceptProposals(planPaths);
  const { edited = [], ...sorted } = await sortChanges(context, tree, isWork);
  return { tree, undone, ...sorted, edited: edited.length + pulled.length > 0 ? [...edited, ...pulled] : undefined };
}

const snapshotsLost = () =>
  new PawlError(
    "waiting",
    "pawl's snapshots were deleted from this repository, and git has removed their files.",
    "Your working files are as they were. Commit the finished work yourself, then run the same command again.",
  );

/** A snapshot that holds any source which an agent wrote under an ignore rule. */
export async function snapshotAfter(context: RunContext, writer: Writer): Promise<Tree> {
  const { workspace, state, job } = context;
  const tree = await workspace.snapshot();
  const from = (job ? undefined : state.active?.base) ?? context.recorded().tree;
  const changed = writer === "agent" && (await workspace.has(from)) ? await pathsBetween(context, from, tree) : [];
  const { caveats, isTreeStale } = await workspace.reviewIgnored(writer, changed);
  note(context, caveats);
  return isTreeStale ? workspace.snapshot() : tree;
}

/** A snapshot that a ref holds. `writer` is whoever has been at the ignored files since pawl last looked at them. */
export async function capture(context: RunContext, writer?: Writer): Promise<Tree> {
  const { workspace, snapshotRef, recorded } = context;
  const tree = await (writer ? snapshotAfter(context, writer) : workspace.snapshot());
  if (tree !== recorded().tree) await workspace.keep(snapshotRef, tree);
  return tree;
}

export function note({ record, mask }: RunContext, caveats: Caveat[]): void {
  if (caveats.length > 0)
    record({ type: "noted", caveats: caveats.map(({ kind, text }) => ({ kind, text: mask(text) })) });
}

/** Returns from `found` to `tree`, and tells a person how to get back what may be theirs. */
export async function setEditsAside(
  context: RunContext,
  seq: number,
  found: Tree,
  tree: Tree,
  during: string,
): Promise<void> {
  await context.workspace.restore(found, tree, context.snapshotRef);
  await nameEditsSetAside(context, seq, found, await pathsBetween(context, tree, found), during);
}

export async function nameEditsSetAside(
  context: RunContext,
  seq: number,
  found: Tree,
  edited: string[],
  during: string,
): Promise<void> {
  const { byproducts, unchecked } = context.state.files;
  const paths = withoutByproducts([...byproducts, ...unchecked], edited).filter((path) => !isDisposable(path));
  if (paths.length === 0) return;
  const ref = await context.workspace.keep(`void/${seq}`, found);
  const undo = `git restore --source=${shellWord(ref)} -- ${paths.length > 20 ? "." : paths.map(shellWord).join(" ")}`;
  note(context, [
    {
      kind: "outside",
      text: `${listOf(paths)} changed during ${during}, and that was set aside. If the edit is yours: ${undo}`,
    },
  ]);
}

/** The paths that work has changed since `from`. */
export async function workSince(context: RunContext, from: Tree, to = context.recorded().tree): Promise<string[]> {
  return withoutByproducts(context.state.files.byproducts, await pathsBetween(context, from, to));
}

/** What has changed and is no work: new files are byproducts, and the rest are edits that no check has seen. */
export async function sortChanges(
  context: RunContext,
  tree: Tree,
  isWork: IsWork,
): Promise<Pick<CapturedChanges, "byproducts" | "edited">> {
  const { byproducts } = context.state.files;
  const before = context.recorded().tree;
  if (tree === before || (isWork === ALL_WORK && byproducts.length === 0)) return {};
  const changes = await context.workspace.changedPaths(before, tree);
  return {
    byproducts: updateByproducts(byproducts, changes, isWork),
    edited: editedAmong(byproducts, changes, isWork),
  };
}
