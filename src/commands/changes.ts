import { join } from "node:path";
import { listOf } from "../core/caveats.ts";
import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import type { FileDiff } from "../core/file-diff.ts";
import { isInAttempt, tryOf, workOf } from "../core/run/attempt.ts";
import type { Attempt, State, Work } from "../core/run/state.ts";
import type { RecordedAttempt } from "../ledger/attempts.ts";
import { planWork } from "../report/read-changes.ts";
import { jobWorktreePath } from "../runner/git/job-worktrees.ts";
import { currentState } from "../runner/start/current-state.ts";
import { locatePlan, type PlanAddress } from "../runner/start/locate.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { fileDiffs } from "../workspace/file-diffs.ts";
import type { Git } from "../workspace/git.ts";
import { treePatch } from "../workspace/read-only.ts";
import { gitOf } from "../workspace/repository.ts";
import { type WorkingFiles, withUnsavedTree } from "../workspace/unsaved-tree.ts";
import { findWorktree } from "../workspace/worktrees.ts";
import { loadHistory } from "./history.ts";
import { unknownTask } from "./queries.ts";

export interface ChangesQuery extends PlanAddress {
  /** Only what this attempt changed. */
  attempt?: number;
}

export interface Changes<Shown> {
  /** Missing when pawl has nothing on record. */
  shown?: Shown;
  /** What a reader must know so as not to misread it. */
  notes: string[];
}

/** `without` are paths to leave out. */
type Show<Shown> = (git: Git, from: Tree, to: Tree, without?: string[]) => Promise<Shown>;

/**
 * What a task changed, whether that was accepted, set aside or is still being written. With no `id`, all that the plan
 * changed. It writes nothing.
 */
export async function changedFiles(id: string | undefined, query: ChangesQuery): Promise<Changes<FileDiff[]>> {
  const mask = secretMask(query.env ?? process.env);
  const { shown, notes } = await readChanges(id, query, async (git, from, to, without = []) =>
    (await fileDiffs(git, from, to)).filter(({ path }) => !without.includes(path)),
  );
  return { shown: shown?.map((file) => ({ ...file, patch: mask(file.patch) })), notes };
}

/** The same, as git's table of counts. */
export const changeCounts = (id: string | undefined, query: ChangesQuery): Promise<Changes<string>> =>
  readChanges(id, query, (git, from, to, without) => treePatch(git, from, to, { stat: true, without }));

async function readChanges<Shown>(
  id: string | undefined,
  query: ChangesQuery,
  show: Show<Shown>,
): Promise<Changes<Shown>> {
  const { env = process.env } = query;
  const planPaths = await locatePlan(query, "look");
  const { state } = currentState(planPaths);
  if (id === undefined) return planChanges(gitOf(planPaths.repository, env), state, show);
  const task = state.tasks.get(id);
  if (!task) throw unknownTask(id);
  const attempts = loadHistory(planPaths).attempts.filter(({ tasks }) => tasks.includes(id));
  const latest = attempts.findLast(({ end }) => end !== "not-chosen");
  // Until one of its tries is chosen, a task has no work of its own.
  const number = query.attempt ?? (task.tries && latest?.number);
  const attempt = number === undefined ? latest : attemptNumbered(number, attempts, id);
  // In a batch, the first task holds the attempt.
  const holder = (!task.attempt && !task.tries && isInAttempt(state, task) && state.active) || task;
  const work: Work | undefined = number === undefined ? workOf(state, holder) : attempt?.work;
  if (!work) return { notes: [] };

  const notes = attempt ? notesOn(attempt, id) : [];
  if (task.tries && query.attempt === undefined) {
    const numbers = task.tries.map((each) => each.number).join(", ");
    notes.push(`Attempts ${numbers} run at once, and this is ${number}. To see another, add --attempt N.`);
  }
  const tried = tryOf(state, { task: id, try: number })?.attempt;
  const isLatest = holder.tries ? tried !== undefined : attempt === latest;
  const files = isLatest ? filesBeingWritten(planPaths, state, tried ?? holder.attempt, env) : undefined;
  const { byproducts } = state.files;
  const shown = files
    ? await withUnsavedTree(files, env, (git, tree = work.to) => show(git, work.from, tree, byproducts))
    : await show(gitOf(planPaths.repository, env), work.from, work.to, byproducts);
  return { shown, notes };
}

async function planChanges<Shown>(git: Git, state: State, show: Show<Shown>): Promise<Changes<Shown>> {
  const work = await planWork(git, state);
  const leftOut = [...state.tasks.values()]
    .filter((task) => task.state !== "done" && task.state !== "held" && (task.attempt ?? workOf(state, task)))
    .map(({ id }) => id);
  const notes = [
    work?.isFromCommits === true &&
      "This clone lacks the plan's snapshots, so this is all from its first commit to its last.",
    leftOut.length > 0 && `This leaves out the unfinished work on ${listOf(leftOut)}. To see that: pawl diff ID`,
  ].filter((note) => note !== false);
  return { shown: work && (await show(git, work.from, work.to, state.files.byproducts)), notes };
}

function attemptNumbered(number: number, attempts: RecordedAttempt[], id: string): RecordedAttempt {
  const attempt = attempts.findLast((each) => each.number === number);
  if (attempt) return attempt;
  const numbers = [...new Set(attempts.map((each) => each.number))];
  const hint = numbers.length > 0 ? `Its attempts are: ${numbers.join(", ")}.` : "No work on it has begun.";
  throw new PawlError("usage", `${id} has no attempt ${number}.`, hint);
}

function notesOn({ tasks, number, end }: RecordedAttempt, id: string): string[] {
  const others = tasks.filter((task) => task !== id);
  return [
    others.length > 0 && `This is the work of a whole batch, shared with ${others.join(", ")}.`,
    end === "open" && `Attempt ${number} is still open. These are the changes so far.`,
    end === "interrupted" && `Attempt ${number} was cut short. The next run goes on from these changes.`,
  ].filter((note) => note !== false);
}

/** Where an agent or a command has been at work on the task since pawl's last snapshot. */
function filesBeingWritten(
  planPaths: PlanPaths,
  state: State,
  attempt: Attempt | undefined,
  env: Environment,
): WorkingFiles | undefined {
  const { intent, active, files } = state;
  const job = attempt?.job;
  if (job?.stage === "working") {
    const repository = findWorktree(planPaths.repository, jobWorktreePath({ planPaths, env }, job.slot));
    return repository && { repository, dir: join(repository.gitDir, "pawl"), own: files.own };
  }
  const isWriting =
    intent?.type === "call-started"
      ? intent.topic === "work"
      : intent?.type === "check-started" && intent.purpose === "command";
  const { repository, store } = planPaths;
  return isWriting && active === attempt?.task && active?.attempt?.try === attempt?.try
    ? { repository, dir: store, own: files.own }
    : undefined;
}
