import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCheck } from "../../checks/run-check.ts";
import type { Tree } from "../../core/changes.ts";
import type { Diagnosis } from "../../core/failure.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { writeDurably } from "../../system/disk.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import type { Repository } from "../../workspace/repository.ts";
import {
  addWorktree,
  commitOf,
  copyIgnored,
  detachAt,
  findWorktree,
  removeWorktree,
  worktreeHome,
} from "../../workspace/worktrees.ts";
import type { JobWorktree, RunContext } from "../context.ts";
import { artifactsOf } from "../files/artifacts.ts";

const pathOf = ({ planPaths, env }: RunContext, slot: number) =>
  join(worktreeHome(planPaths.repository, env), `${planPaths.slug}.job-${slot}`);

/** The bench in a slot, if this run or an earlier one made it. */
export async function findJobWorktree(context: RunContext, slot: number): Promise<JobWorktree | undefined> {
  const repository = findWorktree(context.planPaths.repository, pathOf(context, slot));
  return repository && (context.jobWorktrees.get(slot) ?? open(context, slot, repository));
}

/** A bench whose HEAD is at `from` and whose files are `to`. A ref keeps whatever else they were. */
export async function prepareJobWorktree(
  context: RunContext,
  slot: number,
  { from, to }: { from: Tree; to: Tree },
): Promise<JobWorktree> {
  const { planPaths, env, state, settings, managed } = context;
  const commit = await commitOf(planPaths.repository, env, from, state.files.position?.head ?? null);
  const worktree =
    (await findJobWorktree(context, slot)) ??
    (await open(
      context,
      slot,
      await addWorktree(planPaths.repository, env, pathOf(context, slot), ["--detach", "--no-checkout", commit]),
    ));
  const { repository, workspace } = worktree;
  await workspace.restore(await workspace.snapshot(), to, refOf(slot));
  await detachAt(repository, env, commit);
  if (!planPaths.planPath.startsWith("../"))
    writeDurably(join(repository.root, planPaths.planPath), managed.document.text());
  if (!worktree.isSetUp) await copyIgnored(planPaths.root, repository.root, settings.worktree?.copy ?? [], env);
  return worktree;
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
  if (worktree) {
    await runInJobWorktree(context, worktree, seq, "teardown");
    await keepJobWorktree(worktree);
  }
  context.jobWorktrees.delete(slot);
  removeWorktree(context.planPaths.repository, pathOf(context, slot));
}

const refOf = (slot: number) => `jobs/${slot}`;

async function open(context: RunContext, slot: number, repository: Repository): Promise<JobWorktree> {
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
