import type { Tree } from "../../changes.ts";
import { currentAttempt } from "../attempt.ts";
import type { CapturedChanges, PersonsChanges } from "../events.ts";
import { rechecksFor } from "../rechecks.ts";
import { isBlocker, taskOf, workOrder } from "../schedule.ts";
import type { State } from "../state.ts";
import { forgetTests } from "../test-results.ts";
import type { Handlers } from "./handlers.ts";
import { invalidateGates, reopen, shelve, shelveIfWaiting, skip, untick } from "./transitions.ts";

export const fileEvents: Handlers = {
  "tree-read"(state, { tree, position, userPaths, ...changes }) {
    const { files } = state;
    if (files.tree === "") files.since = { start: tree, gate: tree, review: tree, commit: tree };
    // `reviewed` is set by the first task. Until then a person may still move the base, as after a red baseline.
    if (!files.began || !files.reviewed) files.began = { tree, head: position.head };
    Object.assign(files, { tree, position, userPaths });
    rebase(state, changes.rebased);
    files.leftOut = files.leftOut.filter(({ path }) => !changes.mended?.includes(path));
    if (changes.changed > 0) takeInChanges(state, changes);
    shelveIfWaiting(state);
    if (!state.run.ended && !state.run.followedFlags) followFlags(state);
  },

  "restore-ended"(state, { tree }) {
    if (state.active) state.active.startedAt = state.now;
    state.files.tree = tree;
    state.files.wanted = undefined;
  },
};

export function applyCapturedChanges(state: State, { tree, byproducts }: CapturedChanges): void {
  state.files.tree = tree;
  if (byproducts) state.files.byproducts = byproducts;
}

/** The trees that a person's changes must be carried into, or a later restore would take them away. */
export function restorableTrees(state: State): Tree[] {
  const { files, active, held } = state;
  const trees = [...Object.values(files.since), files.wanted?.to, active?.base, held[0]?.base];
  return [...new Set([...trees, ...redChecks(state).map(({ on }) => on)])].filter((tree): tree is Tree => !!tree);
}

const redChecks = ({ tasks }: State) => [...tasks.values()].filter(isBlocker).flatMap((task) => task.redChecks ?? []);

export function rebase(state: State, rebased: Record<Tree, Tree>): void {
  const { files, active, held } = state;
  const moved = (tree: Tree) => rebased[tree] ?? tree;
  const { start, gate, review, commit } = files.since;
  files.since = { start: moved(start), gate: moved(gate), review: moved(review), commit: moved(commit) };
  if (files.wanted) files.wanted.to = moved(files.wanted.to);
  for (const task of [active, held[0]]) if (task?.base) task.base = moved(task.base);
  for (const red of redChecks(state)) red.on = moved(red.on);
}

function takeInChanges(state: State, { touched, reverted, withWork }: PersonsChanges): void {
  invalidateGates(state);
  state.gate.blocked = undefined;
  state.checks.baseline ??= { tier: "task" };
  forgetTests(state);
  const attempt = currentAttempt(state);
  if (attempt && !attempt.job) {
    attempt.outcome = undefined;
    if (attempt.conversation?.topic === "opinion") attempt.conversation = undefined;
    // The work that the agent reported is gone, by no fault of its own.
    if (attempt.by === "agent" && attempt.reply && attempt.task.base === state.files.tree) {
      Object.assign(attempt, { reply: undefined, conversation: undefined, suspicions: [] });
    }
  }
  for (const id of reverted) untick(state, taskOf(state, id));
  for (const task of state.tasks.values()) {
    const isBlocked = isBlocker(task) && !state.run.settings.skipBlockers;
    // Without `withWork` the change is not known, as in a fresh clone, or the ledger is from before it was recorded.
    if (isBlocked && withWork && !touched.includes(task.id)) {
      task.rechecks = rechecksFor(task, state.files.tree, withWork[task.id]);
      continue;
    }
    if (isBlocked) reopen(state, task);
    // A repair whose work was set aside is checked anyway, once that work is back.
    else if (!task.repair || task.state !== "pending" || task.recheck === "set-aside") continue;
    task.recheck = touched.includes(task.id) ? "related" : "unrelated";
  }
}

/** `--from` and `--skip-blockers` are decisions too. They come last, when the plan and the tree are known. */
function followFlags(state: State): void {
  const { from, skipBlockers, again } = state.run.settings;
  state.run.followedFlags = true;
  const tasks = [...state.tasks.values()];
  if (again && !tasks.some((task) => task.state === "pending")) for (const task of tasks) untick(state, task);
  const first = from === undefined ? undefined : state.tasks.get(from);
  if (first) {
    const ids = workOrder(state).map(({ id }) => id);
    state.run.leftBehind = new Set(ids.slice(0, ids.indexOf(first.id)));
    first.requested = true;
    if (!first.human && (first.state === "blocked" || first.state === "skipped")) reopen(state, first);
    if (state.active && !state.active.repair && state.run.leftBehind.has(state.active.id)) shelve(state, state.active);
  }
  if (skipBlockers) for (const task of tasks) if (task.state === "blocked") skip(state, task);
}
