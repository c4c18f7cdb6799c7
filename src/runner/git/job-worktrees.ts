import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../core/changes.ts";
import type { Diagnosis } from "../../core/failure.ts";
import { attemptOf } from "../../core/run/attempt.ts";
import type { JobId } from "../../core/run/events.ts";
import type { Work } from "../../core/run/state.ts";
import { openWorkspace } from "../../workspace/git-workspace.ts";
import type { Repository } from "../../workspace/repository.ts";
import { openWorktree } from "../../workspace/worktree-manager.ts";
import { commitOf, detachAt, findWorktree, removeWorktree, worktreeHome } from "../../workspace/worktrees.ts";
import { CheckRound } from "../checks/check-round.ts";
import type { JobWorktree, RunContext } from "../context.ts";
import { artifactsOf } from "../files/artifacts.ts";
import { ManagedFiles } from "../files/managed-files.ts";
import { planPathsOf } from "../start/plan-paths.ts";
import { capture } from "./capture-changes.ts";

export const jobWorktreePath = ({ planPaths, env }: Pick<RunContext, "planPaths" | "env">, slot: number) =>
  join(worktreeHome(planPaths.repository, env), `${planPaths.slug}.job-${slot}`);

/** The worktree in a slot, if this run or an earlier one made it. */
export async function findJobWorktree(context: RunContext, slot: number): Promise<JobWorktree | undefined> {
  const repository = findWorktree(context.planPaths.repository, jobWorktreePath(context, slot));
  return repository && openSlot(context, slot, repository);
}

/** A worktree whose HEAD is at `from` and whose files are `to`. A ref keeps whatever else they were. */
export async function prepareJobWorktree(context: RunContext, slot: number, { from, to }: Work): Promise<JobWorktree> {
  const { planPaths, env, state, settings, managed } = context;
  const commit = await commitOf(planPaths.repository, env, from, state.files.position?.head ?? null);
  const repository = await openWorktree(planPaths.repository, env, {
    ...{ path: jobWorktreePath(context, slot), commit, reuse: true, empty: true },
    async fill(made) {
      const { workspace } = await openSlot(context, slot, made);
      await workspace.restore(await workspace.snapshot(), to, refOf(slot));
      await detachAt(made, env, commit);
      managed.copyTo(made.root);
    },
    ignored: { from: planPaths.root, globs: settings.worktree?.copy ?? [] },
  });
  return openSlot(context, slot, repository);
}

/** The run's context, moved to a worktree. Its logs carry the name of the task, or else of the slot. */
export function contextOfJob(run: RunContext, { slot, repository, workspace }: JobWorktree, id?: JobId): RunContext {
  const task = id?.task;
  const log = (seq: number, name: string) => run.planPaths.log(seq, `${task ?? `job-${slot}`}-${name}`);
  const job = id && attemptOf(run.state, id)?.job;
  return {
    ...run,
    ...{ job, repository, workspace, snapshotRef: refOf(slot), passes: new Map() },
    planPaths: { ...run.planPaths, log },
    managed: new ManagedFiles({ ...planPathsOf(repository, run.planPaths.address), log }, run.managed.document),
    recorded: () => ({ tree: job?.work?.to ?? "", position: job?.position }),
    record: (event) => run.record(event.type === "noted" ? { ...event, task } : event),
  };
}

/** Runs `setup`, once for each worktree in a run. Gives the files that it left, or what went wrong. */
export async function setUpJobWorktree(
  context: RunContext,
  worktree: JobWorktree,
  seq: number,
): Promise<{ tree?: Tree; diagnosis?: Diagnosis }> {
  if (worktree.isSetUp || !context.settings.setup) return {};
  const [ran] = (await runCommand(context, seq, "setup")) ?? [];
  if (ran?.result.status === "failed") return { diagnosis: ran.result.diagnosis };
  worktree.isSetUp = ran !== undefined;
  return { tree: await capture(context) };
}

export async function removeJobWorktree(run: RunContext, slot: number, seq: number): Promise<void> {
  const { repository } = run;
  const worktree = await findJobWorktree(run, slot);
  if (worktree) {
    const context = contextOfJob(run, worktree);
    await runCommand(context, seq, "teardown");
    // The checkout has been handed the history of any repository that a job made here.
    await capture(context);
    removeWorktree(repository, worktree.repository.root);
  } else removeWorktree(repository, jobWorktreePath(run, slot));
  run.jobWorktrees.delete(slot);
}

const runCommand = (context: RunContext, seq: number, purpose: "setup" | "teardown") =>
  new CheckRound(context, { type: "check-started", seq, purpose, tasks: [], since: "" }, []).run();

const refOf = (slot: number) => `jobs/${slot}`;

async function openSlot(context: RunContext, slot: number, repository: Repository): Promise<JobWorktree> {
  const known = context.jobWorktrees.get(slot);
  if (known) return known;
  const { planPaths, env, supervisor, state, managed } = context;
  const workspace = await openWorkspace({
    ...{ repository, env, supervisor, slug: planPaths.slug },
    dir: join(repository.gitDir, "pawl"),
    own: state.files.own,
    checkout: { root: planPaths.root, dir: planPaths.store },
    artifacts: artifactsOf(managed.document.plan),
    // Only the holder of the checkout's lock uses it, so a git lock that is found there is a dead run's.
    afterCrash: existsSync(join(repository.gitDir, "pawl")),
  });
  const worktree = { slot, repository, workspace, isSetUp: false };
  context.jobWorktrees.set(slot, worktree);
  return worktree;
}
