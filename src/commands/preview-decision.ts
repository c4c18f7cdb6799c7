import { PawlError } from "../core/errors.ts";
import { workOf } from "../core/run/attempt.ts";
import { type Move, movedTasks, objection, type Preview, previewId, restoredTask } from "../core/run/decisions.ts";
import { currentState } from "../runner/start/current-state.ts";
import { locatePlan, type PlanAddress } from "../runner/start/locate.ts";
import { hasTree } from "../workspace/read-only.ts";
import { gitOf } from "../workspace/repository.ts";
import { treeDifferences } from "../workspace/trees.ts";

/** What a `restore` or a `rewind` would change. It writes nothing. */
export async function previewDecision(move: Move, address: PlanAddress = {}): Promise<Preview> {
  const planPaths = await locatePlan(address, "look");
  const { state } = currentState(planPaths);
  const why = objection(state, move);
  if (why) throw new PawlError("usage", why, "`pawl status` lists the tasks and their states.");
  const isRestore = move.kind === "restore";
  // Unaccepted work in the tree makes way, unless it is restored work that the next builds on.
  const displaced = state.active && !(isRestore && restoredTask(state)) ? [state.active] : [];
  const moved = [...movedTasks(state, move), ...displaced];

  const git = gitOf(planPaths.repository, address.env ?? process.env);
  const files = new Set<string>();
  for (const { from, to } of moved.flatMap((task) => workOf(state, task) ?? [])) {
    if (!(await hasTree(git, from)) || !(await hasTree(git, to))) {
      throw new PawlError("usage", "This clone has no snapshot of that work.");
    }
    for (const { path } of await treeDifferences(git, from, to)) files.add(path);
  }
  return {
    id: previewId(state, move),
    tasks: moved.map((task) => ({
      id: task.id,
      title: task.title,
      change: isRestore && task !== state.active ? "restored" : "removed",
    })),
    files: [...files].sort(),
  };
}
