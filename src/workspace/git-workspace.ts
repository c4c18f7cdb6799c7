import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import { commit, findCommit, since } from "./commit.ts";
import { discarded } from "./discarded.ts";
import { fileChanges } from "./file-changes.ts";
import { graft } from "./graft.ts";
import { clearDeadLocks, findLocks, type Locks } from "./locks.ts";
import { merge } from "./merge.ts";
import { agentEnv, movedBy, position } from "./position.ts";
import { hasTree, treePatch } from "./read-only.ts";
import { reclaim, reclaimJobStashes } from "./reclaim.ts";
import { keep, refName } from "./refs.ts";
import { branchOf, type Repository } from "./repository.ts";
import { restore } from "./restore.ts";
import { dropBrokenIndex, snapshot } from "./snapshot.ts";
import { uncommitted } from "./status.ts";
import { openStore, scratchOf } from "./store.ts";
import { statusOf, treeDifferences } from "./trees.ts";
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
  /** Runs `git commit`, so that hooks end with pawl. */
  supervisor: Supervisor;
  /** The last run was killed, so git locks that have no live holder are its leavings. */
  afterCrash: boolean;
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { repository, env, slug, dir, own, artifacts, supervisor, afterCrash } = options;
  const store = await openStore(
    { repository, env, artifacts, dir: join(dir, "git"), refPrefix: `refs/pawl/${refName(slug)}/` },
    own,
  );
  const { git } = store;
  const inherited = findLocks(store, await branchOf(git));
  if (afterCrash) {
    await clearDeadLocks(store, inherited);
    rmSync(scratchOf(store), { recursive: true, force: true });
  }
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
    has: (tree) => hasTree(git, tree),

    changedPaths: async (from, to) =>
      (await treeDifferences(git, from, to)).map((change) => ({ path: change.path, status: statusOf(change) })),
    changes: (from, to) => fileChanges(store, from, to),
    patch: (from, to) => treePatch(repository, env, from, to),
    discarded: (before, after, paths) => discarded(store, before, after, paths),

    graft: (base, source, paths) => graft(store, base, source, paths),
    merge: (onto, from, to) => merge(store, onto, from, to),
    restore: (from, to, keepAs) => inTurn(() => restore(store, from, to, keepAs)),

    uncommitted: () => uncommitted(store),
    position: () => inTurn(() => position(store)),
    reclaim: (was, keepAs) =>
      inTurn(async () => {
        await clearNewLocks(was.branch);
        return reclaim(store, was, keepAs);
      }),
    reclaimStashes: (was, keepAs) => inTurn(() => reclaimJobStashes(store, was, keepAs)),
    agentEnv: () => agentEnv(store),
    movedBy: (was) => movedBy(git, was),

    commit: (request) => inTurn(() => commit(store, supervisor, request)),
    findCommit: (intent, was) => inTurn(() => findCommit(store, intent, since(was.head))),
  };
}
