import { join } from "node:path";
import { clearHookContext } from "../checks/guard/hook-context.ts";
import { apply } from "../core/apply.ts";
import { isVerified } from "../core/rules/verdict.ts";
import { isRequired } from "../core/schedule.ts";
import type { State } from "../core/state.ts";
import { describe, type Status } from "../core/status.ts";
import { fold } from "../ledger/read.ts";
import { keepAwake } from "../process/keep-awake.ts";
import { acquireLock, lockHolder } from "../process/lock.ts";
import { openSupervisor } from "../process/supervisor.ts";
import { isMerged } from "../workspace/landed.ts";
import { assertReady, currentBranch, gitOf, switchBranch } from "../workspace/repository.ts";
import { followPointer, sendAway, worktreeOf } from "./away.ts";
import { discard, letters } from "./inbox.ts";
import { recordPlan } from "./letters.ts";
import { locatePlan, rememberPlan } from "./locate.ts";
import { drive, takeLetters } from "./loop.ts";
import { pin } from "./pins.ts";
import type { Places } from "./places.ts";
import { readTree } from "./resume/read-tree.ts";
import { settleOpenIntent } from "./resume/settle.ts";
import type { Session } from "./session.ts";
import { briefOf, withPlanOfFeature } from "./start/feature.ts";
import { type Inputs, readInputs } from "./start/inputs.ts";
import { type Held, withLock, withSession } from "./start/open-session.ts";
import type { WorkOptions } from "./start/options.ts";
import { type Overview, overviewOf } from "./start/overview.ts";
import { assertInstalled, openRoster } from "./start/roster.ts";
import { assertLimits, runStarted } from "./start/terms.ts";
import { foresee } from "./status.ts";

/** Runs a plan until it has a verdict. Starting and resuming are the same path. */
export async function runPlan(given: WorkOptions = {}): Promise<Status> {
  assertLimits(given);
  const options = await withPlanOfFeature(given);
  const places = await placeToRun(options);
  dropStaleStops(places);
  return withLock(places, options, async (locked) => {
    const held = await getReady(locked, options);
    return withSession(held, options, async (session) => {
      await begin(session, held, options);
      const letSleep = keepAwake(held.supervisor, session.env);
      await drive(session, options.mayStart).finally(() => {
        letSleep();
        clearHookContext(places.repository.gitDir);
      });
      const { warnings } = held.inputs.found.document.plan;
      return { ...describe(session.state, false), worktree: worktreeOf(places), warnings };
    });
  });
}

/** What `runPlan` would start on. It calls no agent, runs no check and writes nothing. */
export async function previewPlan(given: WorkOptions = {}): Promise<{ overview: Overview; state: State }> {
  assertLimits(given);
  const options = await withPlanOfFeature(given);
  const inputs = await readInputs(await locatePlan(options, "work"), options);
  const { places, env, mask, history, found } = inputs;
  const supervisor = openSupervisor({ mask });
  const roster = await openRoster(inputs, supervisor, options).finally(() => supervisor.close());
  const branch = (await branchToEnter(inputs, options)) ?? (await currentBranch(places.repository, env));

  const state = fold(history.entries);
  apply(state, runStarted(inputs, roster, options), state.now);
  foresee(places, state, found);
  const { tree, userPaths, position = { head: null, branch, index: "" } } = state.files;
  const unchanged = { changed: 0, rebased: {}, touched: [], reverted: [] };
  apply(state, { type: "tree-read", tree, position, userPaths, ...unchanged }, state.now);
  return { overview: overviewOf(inputs, roster, state, branch), state };
}

/** Takes in what a person has done since the last event: first to the plan, then to the tree. */
export async function catchUp(session: Session, { found }: Inputs): Promise<void> {
  if (found.isEdited) recordPlan(session);
  session.record(await readTree(session));
  await takeLetters(session);
}

async function getReady(held: Held, options: WorkOptions): Promise<Held> {
  const { inputs, roster } = held;
  const { places, env, settings, found } = inputs;
  const state = fold(inputs.history.entries);
  foresee(places, state, found);
  const open = [...state.tasks.values()].filter((task) => task.state === "pending" && isRequired(task));
  const needsAgent =
    open.some(({ command }) => !command) || (options.feature !== undefined && !state.lifecycle?.lesson);
  if (needsAgent) assertInstalled(roster, inputs, options);
  // A merge that the last run's agent left open is pawl's to undo.
  if (!state.intent) await assertReady(places.repository, env, { commits: settings.commit !== "never" });

  const branch = await branchToEnter(inputs, options);
  if (branch === undefined || branch === (await currentBranch(places.repository, env))) return held;
  await switchBranch(places.repository, env, branch);
  return { ...held, inputs: await readInputs(places, options) };
}

async function begin(session: Session, { inputs, roster }: Held, options: WorkOptions): Promise<void> {
  const { state, places } = session;
  await settleOpenIntent(session);
  if (inputs.settingsText !== undefined) pin(places, inputs.settingsText);
  session.record(runStarted(inputs, roster, options));
  await catchUp(session, inputs);
  options.onStart?.(overviewOf(inputs, roster, state, state.files.position?.branch ?? null), {
    places,
    status: () => describe(state, true),
  });
}

async function placeToRun(options: WorkOptions): Promise<Places> {
  const places = await locatePlan(options, "work");
  if (!options.worktree || worktreeOf(places)) return places;
  const { env, settings } = await readInputs(places, options);
  // A lock of its own, because another plan may be running in the checkout.
  const lock = await acquireLock(join(places.store, "leaving"), { plan: places.planPath });
  try {
    const found = followPointer(places);
    if (found !== places) return found;
    const away = await sendAway(places, env, settings.worktree?.copy ?? []);
    rememberPlan(places);
    return away;
  } finally {
    lock.release();
  }
}

/** A feature has its branch until its work is merged. For any other plan, after its first run HEAD is the user's choice. */
async function branchToEnter(inputs: Inputs, options: WorkOptions): Promise<string | undefined> {
  const { state, found, places, env } = inputs;
  const brief = briefOf(inputs, options) ?? state.lifecycle;
  // After a crash, HEAD may be where an agent left it, which is for the settling of that call to judge.
  if (brief && state.intent) return undefined;
  if (brief) {
    const last = state.files.commits.at(-1)?.commit ?? "HEAD";
    const isOver = state.lifecycle && isVerified(state) && (await isMerged(gitOf(places.repository, env), last));
    return isOver ? undefined : brief.branch;
  }
  if (state.files.position) return undefined;
  return found.document.plan.branch ?? (worktreeOf(places) && `pawl/${places.slug}`);
}

/** A stop that was meant for a run which is over must not stop this one. */
function dropStaleStops(places: Places): void {
  if (lockHolder(places.lock)) return;
  for (const { id, decision } of letters(places)) if (decision.kind === "stop") discard(places, id);
}
