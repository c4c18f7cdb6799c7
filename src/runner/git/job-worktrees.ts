import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCheck } from "../../checks/run-check.ts";
import type { Tree } from "../../core/changes.ts";
import type { Diagnosis } from "../../core/failure.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { writeDurably } from "../../system/disk.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import type { Repository } from "../../workspace/repository.ts";
import { closeWorktree, openWorktree } from "../../workspace/worktree-manager.ts";
import { commitOf, detachAt, findWorktree, removeWorktree, worktreeHome } from "../../workspace/worktrees.ts";
import type { JobWorktree, RunContext } from "../context.ts";
import { artifactsOf } from "../files/artifacts.ts";

const pathOf = ({ planPaths, env }: RunContext, slot: number) =>
  join(worktreeHome(planPaths.repository, env), `${planPaths.slug}.job-${slot}`);

/** The bench in a slot, if this run or an earlier one made it. */
export async function findJobWorktree(context: RunContext, slot: number): Promise<JobWorktree | undefined> {
  const repository = findWorktree(context.planPaths.repository, pathOf(context, slot));
  return repository && openSlot(context, slot, repository);
}

/** A bench whose HEAD is at `from` and whose files are `to`. A ref keeps whatever else they were. */
export async function prepareJobWorktree(
  context: RunContext,
  slot: number,
  { from, to }: { from: Tree; to: Tree },
): Promise<JobWorktree> {
  const { planPaths, env, state, settings, managed } = context;
  const commit = await commitOf(planPaths.repository, env, from, state.files.position?.head ?? null);
  const repository = await openWorktree(planPaths.repository, env, {
    ...{ path: pathOf(context, slot), commit, reuse: true, empty: true },
    async fill(made) {
      const { workspace } = await openSlot(context, slot, made);
      await workspace.restore(await workspace.snapshot(), to, refOf(slot));
      await detachAt(made, env, commit);
      if (!planPaths.planPath.startsWith("../"))
        writeDurably(join(made.root, planPaths.planPath), managed.document.text());
    },
    ignored: { from: planPaths.root, globs: settings.worktree?.copy ?? [] },
  });
  return openSlot(context, slot, repository);
}

/** The bench's files, held by a ref. */
export async function keepJobWorktree({ workspace, slot }: JobWorktree): Promise<Tree> {
  const tree = await workspace.snapshot();
  await workspace.keep(refOf(slot), tree);
  return tree;
}

/** Runs `setup` or `teardown` there, if there is one. Gives what went wrong. */
export async function runInJobWorktree(
  context: RunContext,
  worktree: JobWorktree,
  seq: number,
  name: "setup" | "teardown",
): Promise<Diagnosis | undefined> {
  const { planPaths, env, supervisor, mask, settings } = context;
  const run = settings[name];
  if (!run) return undefined;
  const ran = await runCheck(
    { name, tier: "task", run },
    {
      ...{ root: worktree.repository.root, env, supervisor, mask, changed: [], everything: true },
      log: planPaths.log(seq, `job-${worktree.slot}-${name}.log`),
      timeoutMs: limitsOf(settings).check,
      signal: name === "setup" ? context.signal : new AbortController().signal,
      linger: name === "setup",
    },
  );
  return ran !== "interrupted" && ran.result.status === "failed" ? ran.result.diagnosis : undefined;
}

export async function removeJobWorktree(context: RunContext, slot: number, seq: number): Promise<void> {
  const worktree = await findJobWorktree(context, slot);
  const { planPaths, env } = context;
  if (worktree) {
    await runInJobWorktree(context, worktree, seq, "teardown");
    await closeWorktree(planPaths.repository, env, worktree.repository, () => keepJobWorktree(worktree));
  } else removeWorktree(planPaths.repository, pathOf(context, slot));
  context.jobWorktrees.delete(slot);
}

const refOf = (slot: number) => `jobs/${slot}`;

async function openSlot(context: RunContext, slot: number, repository: Repository): Promise<JobWorktree> {
  const known = context.jobWorktrees.get(slot);
  if (known) return known;
  const { planPaths, env, supervisor, state, managed } = context;
  const workspace = await openWorkspace({
    ...{ repository, env, supervisor, slug: planPaths.slug },
    dir: join(repository.gitDir, "pawl"),
    own: state.files.own,
    artifacts: artifactsOf(managed.document.plan),
    // Only the holder of the checkout's lock uses a bench, so a git lock that is found there is a dead run's.
    afterCrash: existsSync(join(repository.gitDir, "pawl")),
  });
  const worktree = { slot, repository, workspace, isSetUp: false };
  context.jobWorktrees.set(slot, worktree);
  return worktree;
}
