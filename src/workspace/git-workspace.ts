import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import { commit, findCommit, since } from "./commit.ts";
import { discarded } from "./discarded.ts";
import { fileChanges } from "./file-changes.ts";
import { graft, withTexts } from "./graft.ts";
import { reviewIgnored } from "./hidden-source.ts";
import { leftOut } from "./left-out.ts";
import { clearDeadLocks, findLocks, type Locks } from "./locks.ts";
import { joinTexts, merge } from "./merge.ts";
import { movedBy, position } from "./position.ts";
import { treePatch } from "./read-only.ts";
import { reclaim, reclaimJobStashes } from "./reclaim.ts";
import { holdsTree, keep, refName } from "./refs.ts";
import { branchOf, type Repository } from "./repository.ts";
import { restore } from "./restore.ts";
import { dropBrokenIndex, snapshot } from "./snapshot.ts";
import { restoreRefs } from "./spare-refs.ts";
import { uncommitted } from "./status.ts";
import { openStore, type Store, scratchOf } from "./store.ts";
import { statusOf, treeDifferences } from "./trees.ts";
import { unseenWrites } from "./unseen-writes.ts";
import { beginWatch, endWatch, endWatchAfterCrash } from "./watch.ts";
import { hasPersonMoved } from "./who-moved.ts";
import type { Workspace } from "./workspace.ts";

export interface WorkspaceOptions {
  repository: Repository;
  env: Environment;
  slug: string;
  /** pawl's folder for this plan. The workspace keeps its files in `git/` under it. */
  dir: string;
  /** pawl's own files and folders, from the root. */
  own: readonly string[];
  /** The files that a pipeline must produce. */
  artifacts?: readonly string[];
  isFrozen?: Store["isFrozen"];
  /** For a job's worktree: the root and the `dir` of the workspace where its work lands. */
  checkout?: { root: string; dir: string };
  /** Runs `git commit`, so that hooks end with pawl. */
  supervisor: Supervisor;
  /** The last run was killed, so git locks that have no live holder are its leavings. */
  afterCrash: boolean;
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { repository, env, slug, dir, own, artifacts, isFrozen, supervisor, afterCrash } = options;
  const checkout = options.checkout && { ...options.checkout, dir: join(options.checkout.dir, "git") };
  const store = await openStore(
    { repository, env, artifacts, isFrozen, checkout, dir: join(dir, "git"), refPrefix: `refs/pawl/${refName(slug)}/` },
    own,
  );
  const { git } = store;
  const inherited = findLocks(store, await branchOf(git));
  if (afterCrash) {
    await clearDeadLocks(store, inherited);
    rmSync(scratchOf(store), { recursive: true, force: true });
  }
  const unreported = checkout ? [] : await restoreRefs(store);
  await dropBrokenIndex(store);

  /** An agent, a check or a hook that pawl had to kill may have held a lock. One from before the run is not theirs. */
  function clearNewLocks(branch: string | null): Promise<void> {
    const fresh: Locks = new Map(
      [...findLocks(store, branch)].filter(([path, stamp]) => inherited.get(path) !== stamp),
    );
    return clearDeadLocks(store, fresh);
  }

  // These methods share an index each, so calls that overlap take turns.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = queue.then(action);
    queue = result.catch(() => {});
    return result;
  }

  return {
    snapshot: () => inTurn(() => snapshot(store)),
    keep: (name, tree) => keep(store, name, tree),
    has: (tree) => holdsTree(store, tree),

    changedPaths: async (from, to) =>
      (await treeDifferences(git, from, to)).map((change) => ({ path: change.path, status: statusOf(change) })),
    changes: (from, to) => store.known.fileChanges.get(`${from} ${to}`, () => fileChanges(store, from, to)),
    patch: (from, to) => treePatch(git, from, to),
    discarded: (before, after, earlier) => discarded(store, before, after, earlier),

    graft: (base, source, paths) => graft(store, base, source, paths),
    withTexts: (base, texts) => withTexts(store, base, texts),
    merge: (onto, from, to) => merge(store, onto, from, to),
    joinTexts: (texts) => joinTexts(store, texts),
    restore: (from, to, keepAs) => inTurn(() => restore(store, from, to, keepAs)),

    uncommitted: () => uncommitted(store),
    position: () => inTurn(() => position(store)),
    branch: () => branchOf(git),
    reclaim: (was, keepAs) =>
      inTurn(async () => {
        await clearNewLocks(was.branch);
        return reclaim(store, was, keepAs);
      }),
    reclaimStashes: (was, keepAs) => inTurn(() => reclaimJobStashes(store, was, keepAs)),
    beginWatch: (program) => beginWatch(store, program),
    endWatch: (program, was, keepAs) =>
      inTurn(async () => {
        await clearNewLocks(was.branch);
        const outcome = await endWatch(store, program, was, keepAs);
        return { ...outcome, caveats: [...unreported.splice(0), ...outcome.caveats] };
      }),
    endWatchAfterCrash: (endedAt) => inTurn(() => endWatchAfterCrash(store, endedAt)),
    reviewIgnored: (writer, changed) => inTurn(() => reviewIgnored(store, writer, changed)),
    unseenWrites: (isInWorktree) => unseenWrites(store, isInWorktree),
    movedBy: async (was) => (hasPersonMoved(store) ? "person" : movedBy(git, was)),

    commit: (request) => inTurn(() => commit(store, supervisor, request)),
    findCommit: (intent, was) => inTurn(() => findCommit(store, intent, since(was.head))),
    leftOut: (paths) => inTurn(() => leftOut(store, paths)),
  };
}

/** Removes a plan's spare objects, which would bring its refs back, and its copies of ignored files. */
export function removeCopies(dir: string): void {
  for (const name of ["spare", "ignored", "ignored-inventory.json"])
    rmSync(join(dir, "git", name), { recursive: true, force: true });
}
