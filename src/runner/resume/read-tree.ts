import { listOf } from "../../core/caveats.ts";
import { restorableTrees } from "../../core/run/apply/files.ts";
import type { EventOf, PersonsChanges } from "../../core/run/events.ts";
import { leftInOtherClone, userPathsOf } from "../../core/run/persons-changes.ts";
import type { RunContext } from "../context.ts";
import { capture, note, pathsBetween } from "../git/capture-changes.ts";
import { carry, hasSwitchedBranch, revertedTasks } from "../git/persons-move.ts";
import { bearingOnBlocked } from "./blocked-tasks.ts";

/** Holds the working tree against the ledger. Whatever differs is a person's change. */
export async function readTree(context: RunContext): Promise<EventOf<"tree-read">> {
  const { workspace, state, planPaths } = context;
  const tree = await capture(context, "person");
  const known = state.files.tree || tree;
  const isKnown = await workspace.has(known);
  const paths = isKnown ? await pathsBetween(context, known, tree) : [];

  const rebased: PersonsChanges["rebased"] = {};
  for (const anchor of restorableTrees(state)) {
    const moved = isKnown && (await workspace.has(anchor)) ? await carry(context, anchor, known, tree) : tree;
    if (moved !== anchor) rebased[anchor] = moved;
  }
  const { commit } = state.files.since;
  const byPawl = await pathsBetween(context, rebased[commit] ?? (commit || tree), tree);
  const base = state.active?.base ?? state.files.wanted?.to;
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
    mended: await mendedPaths(context),
    ...(await bearingOnBlocked(context, tree, paths)),
    reverted: isKnown ? await revertedTasks(context, tree, paths) : leftInOtherClone(state, tree, position),
  };
}

async function mendedPaths({ state, workspace }: RunContext): Promise<string[] | undefined> {
  const paths = state.files.leftOut.map(({ path }) => path);
  const stillOut = new Set((await workspace.leftOut(paths)).map(({ path }) => path));
  return paths.length > stillOut.size ? paths.filter((path) => !stillOut.has(path)) : undefined;
}

/** After a time in which no agent was meant to be in the checkout. */
export async function readTreeAfter(context: RunContext, what: "jobs" | "wait"): Promise<void> {
  if (await hasSwitchedBranch(context)) return;
  const before = context.recorded().tree;
  const event = await readTree(context);
  const isUsers = new Set(event.userPaths);
  const paths =
    what === "jobs" ? (await pathsBetween(context, before, event.tree)).filter((path) => isUsers.has(path)) : [];
  context.record(event);
  if (paths.length === 0) return;
  const text = `${listOf(paths)} changed in the checkout while jobs ran in worktrees. That is your edit, or an agent wrote there by an absolute path. It is left uncommitted.`;
  note(context, [{ kind: "outside", text }]);
}
