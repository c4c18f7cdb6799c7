import { existsSync, lstatSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { type Proving, prove } from "../../checks/proof/prove.ts";
import { forgetBytecode, type Swapping } from "../../checks/swap.ts";
import type { Tree } from "../../core/changes.ts";
import { readIfPresent, syncFolder, writeDurably } from "../../system/disk.ts";
import { acquireLock } from "../../system/lock.ts";
import { secretMask } from "../../system/secrets.ts";
import { openSupervisor } from "../../system/supervisor.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type PlanPaths, swapJournalOf } from "../start/plan-paths.ts";
import { crashTimeAfter, noteCrashTime } from "./crash-times.ts";

/** Says that the working files are not the user's `tree`, but somewhere between `from` and `to`. */
interface Journal {
  slug: string;
  /** The folder of the workspace that made the trees, from pawl's. */
  store: string;
  own: readonly string[];
  at: number;
  tree: Tree;
  from: Tree;
  to: Tree;
}

/** Has `act` swap files, with each swap written down first. They must be back when it returns. */
export async function withSwapJournal<Given extends Swapping, Result>(
  planPaths: PlanPaths,
  own: readonly string[],
  swapping: Given,
  act: (swapping: Given) => Promise<Result>,
): Promise<Result> {
  const { workspace, tree, keepAs } = swapping;
  let hasSwapped = false;
  const result = await act({
    ...swapping,
    async onSwap(from: Tree, to: Tree) {
      if (!hasSwapped) await workspace.keep(keepAs, tree);
      hasSwapped = true;
      const journal: Journal = {
        slug: planPaths.slug,
        store: relative(planPaths.lock, planPaths.store),
        own,
        at: Date.now(),
        tree,
        from,
        to,
      };
      writeDurably(swapJournalOf(planPaths), JSON.stringify(journal));
    },
  });
  if (hasSwapped) close(planPaths);
  return result;
}

export const proveSafely = (planPaths: PlanPaths, own: readonly string[], proving: Proving): ReturnType<typeof prove> =>
  withSwapJournal(planPaths, own, proving, prove);

/** Puts back the files that were swapped when pawl died. Needs the lock. Gives what the user should be told. */
export async function putBackSwapped(planPaths: PlanPaths, env: Environment): Promise<string | undefined> {
  const text = readIfPresent(swapJournalOf(planPaths));
  if (text === undefined) return undefined;
  const { slug, store, own, at, ...trees }: Journal = JSON.parse(text);
  const { repository, root, lock } = planPaths;
  const dir = join(lock, store);
  // It would run git's hooks, and nothing here commits.
  const supervisor = openSupervisor({ mask: secretMask(env) });
  const workspace = await openWorkspace({ repository, env, slug, dir, own, supervisor, afterCrash: true }).finally(() =>
    supervisor.close(),
  );
  const found = await workspace.snapshot();
  const crashedAt = crashTimeAfter(planPaths, at);
  const endedAt = Number.isFinite(crashedAt) ? crashedAt : at;
  const isLate = (path: string) => (lstatSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > endedAt;
  const { target, conflicts } = await wholeTree(workspace, found, trees, isLate);
  const ref = await workspace.keep("interrupted-proof", found);
  await workspace.restore(found, target, "interrupted-proof");
  for (const { path } of await workspace.changedPaths(found, target)) forgetBytecode(join(root, path));
  close(planPaths);
  const clash = conflicts.length > 0 ? ` The edits made meanwhile to ${conflicts.join(", ")} are kept on ${ref}.` : "";
  return `pawl was stopped while it had a change taken out, and has put the change back.${clash}`;
}

/** The same for a caller without the lock. Once git has moved those files, the journal would no longer fit them. */
export async function lockAndPutBackSwapped(planPaths: PlanPaths, env: Environment): Promise<string | undefined> {
  if (!existsSync(swapJournalOf(planPaths))) return undefined;
  const lock = await acquireLock(planPaths.lock, { plan: planPaths.address });
  try {
    if (lock.previous) noteCrashTime(planPaths, lock.previous.endedAt);
    return await putBackSwapped(planPaths, env);
  } finally {
    lock.release();
  }
}

/** The files as found, with the change back in. An edit since the crash is merged with it. An earlier one may be a check's. */
async function wholeTree(
  workspace: Workspace,
  found: Tree,
  { tree, from, to }: Pick<Journal, "tree" | "from" | "to">,
  isLate: (path: string) => boolean,
) {
  const between = async (one: Tree, other: Tree) => (await workspace.changedPaths(one, other)).map(({ path }) => path);
  const swapped = [...new Set([...(await between(tree, from)), ...(await between(tree, to))])];
  const unlike = await Promise.all([tree, from, to].map(async (known) => new Set(await between(known, found))));
  let target = await workspace.graft(found, tree, swapped);
  const conflicts: string[] = [];
  for (const path of swapped.filter((each) => unlike.every((paths) => paths.has(each)))) {
    const merged = isLate(path) && (await workspace.merge(target, to, await workspace.graft(to, found, [path])));
    if (merged && "tree" in merged) target = merged.tree;
    else conflicts.push(path);
  }
  return { target, conflicts };
}

function close(planPaths: PlanPaths): void {
  rmSync(swapJournalOf(planPaths), { force: true });
  syncFolder(planPaths.lock);
}
