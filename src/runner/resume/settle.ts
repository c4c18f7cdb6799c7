import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../core/changes.ts";
import { attemptOf } from "../../core/run/attempt.ts";
import { ALL_WORK, type IsWork, NO_WORK } from "../../core/run/byproducts.ts";
import type { CapturedChanges, JobRequest, Result } from "../../core/run/events.ts";
import type { State } from "../../core/run/state.ts";
import { reclaimStashes } from "../agent/jobs.ts";
import type { RunContext } from "../context.ts";
import { save } from "../files/save.ts";
import { targetOf } from "../files/upkeep.ts";
import { capture, nameEditsSetAside, note, pathsBetween, sortChanges } from "../git/capture-changes.ts";
import { findCommitOutcome } from "../git/commit.ts";
import { contextOfJob, findJobWorktree } from "../git/job-worktrees.ts";
import { pathsMoved } from "../git/persons-move.ts";
import { crashTimeAfter } from "./crash-times.ts";

/** Gives their results to the effects that a crash left open. What a person has changed since is left out of those. */
export async function settleOpenIntent(context: RunContext): Promise<void> {
  const { state } = context;
  lastEvents.set(state, state.now);
  // Asked first, because settling the checkout may use git too.
  const mayReclaimStashes = state.openJobs.size > 0 && !hasPersonUsedGit(context);
  if (state.intent) context.record(await settle(context, state.intent));
  for (const [seq, jobs] of [...state.openJobs]) {
    for (const job of jobs) await settleJob(context, seq, job);
    const undone = mayReclaimStashes && state.openJobs.size === 1 ? await reclaimStashes(context, seq) : [];
    context.record({ type: "jobs-ended", intent: seq, undone: undone.length > 0 ? undone : undefined });
  }
}

async function settle(context: RunContext, intent: NonNullable<State["intent"]>): Promise<Result> {
  const { state, workspace } = context;
  const { seq } = intent;
  const { tree } = state.files;
  switch (intent.type) {
    case "call-started": {
      const undone = await reclaimGit(context, seq);
      const files = intent.topic === "work" ? await keepWrites(context, ALL_WORK) : await returnTo(context, tree, seq);
      const log = context.planPaths.log(seq, `${intent.topic}.log`);
      return { type: "call-ended", intent: seq, answer: { end: "interrupted" }, ms: 0, log, undone, ...files };
    }
    case "check-started": {
      const undone = await reclaimGit(context, seq);
      const isWork = intent.purpose === "command" ? ALL_WORK : NO_WORK;
      const files = intent.suspect ? await returnTo(context, tree, seq) : await keepWrites(context, isWork);
      return { type: "check-ended", intent: seq, undone, ...files };
    }
    case "proof-started":
      return { type: "proof-ended", intent: seq, ...(await returnTo(context, tree, seq)) };
    case "commit-started": {
      const landing = await findCommitOutcome(context, intent);
      const files = await keepWrites(context, NO_WORK);
      return { type: "commit-ended", intent: seq, landing, position: await workspace.position(), ...files };
    }
    case "save-started":
      return save(context, intent);
    case "restore-started":
      if (!(await workspace.has(intent.to)) || !(await workspace.has(tree))) break;
      await workspace.keep(intent.keepAs, tree);
      return { type: "restore-ended", intent: seq, ...(await returnTo(context, await targetOf(context, intent), seq)) };
  }
  return { type: "abandoned", intent: seq };
}

/** A job that was at work keeps what it had done. */
async function settleJob(run: RunContext, seq: number, request: JobRequest): Promise<void> {
  const id = { task: request.task, try: request.try };
  const job = attemptOf(run.state, id)?.job;
  if (job?.seq !== seq || job.stage !== "working") return;
  const worktree = await findJobWorktree(run, job.slot);
  // If the job ran in another clone, the worktree here is an older job's, and stands elsewhere.
  const isAnothers = worktree && job.position && (await worktree.workspace.movedBy(job.position)) === "person";
  const context = worktree && !isAnothers ? contextOfJob(run, worktree, id) : undefined;
  const files = context && { undone: await reclaimGit(context, seq), tree: await capture(context, "agent") };
  const log = run.planPaths.log(seq, `${id.task}-work.log`);
  run.record({ type: "job-ended", ...id, answer: { end: "interrupted" }, ms: 0, log, ...files });
}

const hasPersonUsedGit = (context: RunContext) => isPersons(context)(join(context.repository.gitDir, "index"));

async function reclaimGit(context: RunContext, seq: number): Promise<string[] | undefined> {
  const { workspace } = context;
  const { position, tree } = context.recorded();
  if (context.state.intent?.type !== "check-started")
    note(context, await workspace.endWatchAfterCrash(crashTimeAfter(context.planPaths, lastEvent(context))));
  if (!position || !(await workspace.has(tree))) return undefined;
  const mover = await workspace.movedBy(position);
  if (mover === "person" || (mover === "nobody" && hasPersonUsedGit(context))) return undefined;
  const undone = await workspace.reclaim(position, `moved/${seq}`);
  return undone.length > 0 ? undone : undefined;
}

/** The tree as the effect left it. */
async function keepWrites(context: RunContext, isWork: IsWork): Promise<CapturedChanges> {
  const { workspace, state } = context;
  const found = await capture(context, isWork === ALL_WORK ? "agent" : undefined);
  if (!(await workspace.has(state.files.tree))) return { tree: state.files.tree };
  const tree = await workspace.graft(found, state.files.tree, await personsPaths(context, found));
  if (tree !== found) await workspace.keep("snapshots", tree);
  return { tree, ...(await sortChanges(context, tree, isWork)) };
}

/** Finishes an effect that was to end on a known tree. */
async function returnTo(context: RunContext, tree: Tree, seq: number): Promise<{ tree: Tree }> {
  const { workspace, state } = context;
  const found = await capture(context);
  if (found === tree || !(await workspace.has(tree))) return { tree };
  await workspace.keep("snapshots", tree);
  const target = await workspace.graft(tree, found, await personsPaths(context, found));
  await workspace.restore(found, target, `void/${seq}`);
  // The effect's own half-done work is no edit.
  const isEdited = new Set(await pathsBetween(context, state.files.tree, found));
  const edits = (await pathsBetween(context, target, found)).filter((path) => isEdited.has(path));
  await nameEditsSetAside(context, seq, found, edits, "the step that was cut short");
  return { tree };
}

/** A deletion has no time, and counts as the effect's: at worst a file comes back. */
async function personsPaths(context: RunContext, found: Tree): Promise<string[]> {
  const { workspace, state, planPaths } = context;
  const isLate = isPersons(context);
  // An agent's commits have been undone by now, so any that remain are a person's.
  const isMove = state.intent?.type !== "commit-started";
  const committed = new Set(isMove ? await pathsMoved(context, await workspace.position()) : []);
  return (await workspace.changedPaths(state.files.tree, found))
    .filter(({ path, status }) => committed.has(path) || (status !== "deleted" && isLate(join(planPaths.root, path))))
    .map(({ path }) => path);
}

/** The time of the dead run's last event. Settling records events of its own. */
const lastEvents = new WeakMap<State, number>();
const lastEvent = ({ state }: RunContext) => lastEvents.get(state) ?? state.now;

function isPersons(context: RunContext): (file: string) => boolean {
  const endedAt = crashTimeAfter(context.planPaths, lastEvent(context));
  return (file) => (lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > endedAt;
}
