import { join } from "node:path";
import { apply, hasOpenIntent } from "../core/run/apply.ts";
import { isVerified } from "../core/run/rules/verdict.ts";
import { isRequired } from "../core/run/schedule.ts";
import type { State } from "../core/run/state.ts";
import { describe, type Status } from "../core/run/status.ts";
import { fold } from "../ledger/read.ts";
import { keepAwake } from "../system/keep-awake.ts";
import { acquireLock, lockHolder } from "../system/lock.ts";
import { openSupervisor } from "../system/supervisor.ts";
import { isMerged } from "../workspace/landed.ts";
import { assertReady, currentBranch, gitOf, switchBranch } from "../workspace/repository.ts";
import type { RunContext } from "./context.ts";
import { recordPlan } from "./decisions/apply-decisions.ts";
import { discardDecision, pendingDecisions } from "./decisions/inbox.ts";
import { hideNotes } from "./files/hide-notes.ts";
import { withTicksGuarded } from "./files/other-plans.ts";
import { pin } from "./files/pins.ts";
import { applyDecisions, runLoop } from "./loop.ts";
import { readTree } from "./resume/read-tree.ts";
import { settleOpenIntent } from "./resume/settle.ts";
import { applyPendingEdits } from "./start/current-state.ts";
import { briefOf, withPlanOfFeature } from "./start/feature.ts";
import { type Inputs, readInputs } from "./start/inputs.ts";
import { locatePlan, rememberPlan } from "./start/locate.ts";
import { type LockedRun, withLock, withRunContext } from "./start/open-context.ts";
import { withUserHooks } from "./start/open-sandbox.ts";
import type { Overview, WorkOptions } from "./start/options.ts";
import { overviewOf } from "./start/overview.ts";
import type { PlanPaths } from "./start/plan-paths.ts";
import { followPointer, moveToWorktree, worktreeOf } from "./start/plan-worktree.ts";
import { assertNotReserved, reservationOf } from "./start/reservation.ts";
import { assertInstalled, resolveAgents } from "./start/resolve-agents.ts";
import { assertLimits, runStarted } from "./start/run-settings.ts";

/** Runs a plan until it has a verdict. Starting and resuming are the same path. */
export async function runPlan(given: WorkOptions = {}): Promise<Status> {
  assertLimits(given);
  const options = await withPlanOfFeature(given);
  const planPaths = await placeToRun(options);
  if (!lockHolder(planPaths.lock)) assertNotReserved(planPaths);
  if (!reservationOf(planPaths)) dropStaleStops(planPaths);
  return withLock(planPaths, options, async (unready) => {
    const locked = await getReady(unready, options);
    return withRunContext(locked, options, async (context) => {
      hideNotes(planPaths, false);
      await withTicksGuarded(context.otherPlans, async () => {
        await begin(context, locked, options);
        const letSleep = keepAwake(locked.supervisor, context.env);
        await runLoop(context, options).finally(letSleep);
      });
      hideNotes(planPaths, context.state.run.conclusion?.verdict === "COMPLETED");
      const { warnings } = locked.inputs.found.document.plan;
      return { ...describe(context.state, false), worktree: worktreeOf(planPaths), warnings };
    });
  });
}

/** What `runPlan` would start on. It calls no agent, runs no check and writes nothing. */
export async function previewPlan(given: WorkOptions = {}): Promise<{ overview: Overview; state: State }> {
  assertLimits(given);
  const options = await withPlanOfFeature(given);
  const inputs = await readInputs(await locatePlan(options, "work"), options);
  const { planPaths, env, mask, state, found } = inputs;
  const supervisor = openSupervisor({ mask });
  const resolvedAgents = await resolveAgents(inputs, supervisor, options).finally(() => supervisor.close());
  const branch = (await branchToEnter(inputs, options)) ?? (await currentBranch(planPaths.repository, env));

  apply(state, runStarted(inputs, resolvedAgents, options), state.now);
  applyPendingEdits(planPaths, state, found);
  const { tree, userPaths, position = { head: null, branch, index: "" } } = state.files;
  const unchanged = { changed: 0, rebased: {}, touched: [], reverted: [] };
  apply(state, { type: "tree-read", tree, position, userPaths, ...unchanged }, state.now);
  return { overview: overviewOf(inputs, resolvedAgents, state, branch), state };
}

/** Takes in what a person has done since the last event: first to the plan, then to the tree. */
export async function catchUp(context: RunContext, { found }: Inputs): Promise<void> {
  if (found.isEdited) recordPlan(context);
  context.record(await readTree(context));
  await applyDecisions(context);
}

async function getReady(locked: LockedRun, options: WorkOptions): Promise<LockedRun> {
  const { inputs, resolvedAgents } = locked;
  const { planPaths, env, settings, found } = inputs;
  // The run's own state takes in edits and decisions only as they are recorded.
  const isBehind = found.isEdited || pendingDecisions(planPaths).length > 0;
  const state = isBehind ? fold(inputs.history.entries) : inputs.state;
  if (isBehind) applyPendingEdits(planPaths, state, found);
  const open = [...state.tasks.values()].filter((task) => task.state === "pending" && isRequired(task));
  const needsAgent =
    open.some(({ command }) => !command) || (options.feature !== undefined && !state.lifecycle?.lesson);
  if (needsAgent) assertInstalled(resolvedAgents, inputs, options);
  // A merge that the last run's agent left open is pawl's to undo.
  if (!hasOpenIntent(state))
    await assertReady(planPaths.repository, env, {
      commits: settings.commit !== "never",
      afterCrash: locked.afterCrash,
    });

  const branch = await branchToEnter(inputs, options);
  if (branch === undefined || branch === (await currentBranch(planPaths.repository, env))) return locked;
  await withUserHooks({ planPaths, env, sandbox: options.sandbox }, (hooks) =>
    switchBranch(planPaths.repository, env, branch, hooks),
  );
  return { ...locked, inputs: await readInputs(planPaths, options) };
}

async function begin(context: RunContext, { inputs, resolvedAgents }: LockedRun, options: WorkOptions): Promise<void> {
  const { state, planPaths } = context;
  await settleOpenIntent(context);
  if (inputs.settingsText !== undefined) pin(planPaths, inputs.settingsText);
  context.record(runStarted(inputs, resolvedAgents, options));
  await catchUp(context, inputs);
  options.onStart?.(overviewOf(inputs, resolvedAgents, state, state.files.position?.branch ?? null), {
    places: planPaths,
    status: () => describe(state, true),
  });
}

/** The checkout, or the plan's worktree, which is made if `worktree` asks for one. */
export async function placeToRun(options: WorkOptions): Promise<PlanPaths> {
  const planPaths = await locatePlan(options, "work");
  if (!options.worktree || worktreeOf(planPaths)) return planPaths;
  const { env, settings } = await readInputs(planPaths, options);
  // A lock of its own, because another plan may be running in the checkout.
  const lock = await acquireLock(join(planPaths.store, "leaving"), { plan: planPaths.planPath });
  try {
    const found = followPointer(planPaths);
    if (found !== planPaths) return found;
    const away = await moveToWorktree(planPaths, env, settings.worktree?.copy ?? []);
    rememberPlan(planPaths);
    return away;
  } finally {
    lock.release();
  }
}

/** A feature has its branch until its work is merged. For any other plan, after its first run HEAD is the user's choice. */
async function branchToEnter(inputs: Inputs, options: WorkOptions): Promise<string | undefined> {
  const { state, found, planPaths, env } = inputs;
  if (options.forPull) return undefined;
  const brief = briefOf(inputs, options) ?? state.lifecycle;
  // After a crash, HEAD may be where an agent left it, which is for the settling of that call to judge.
  if (brief && hasOpenIntent(state)) return undefined;
  if (brief) {
    const last = state.files.commits.at(-1)?.commit ?? "HEAD";
    const isOver = state.lifecycle && isVerified(state) && (await isMerged(gitOf(planPaths.repository, env), last));
    return isOver ? undefined : brief.branch;
  }
  if (state.files.position) return undefined;
  return found.document.plan.branch ?? (worktreeOf(planPaths) && `pawl/${planPaths.slug}`);
}

/** A stop that was meant for a run which is over must not stop this one. */
export function dropStaleStops(planPaths: PlanPaths): void {
  if (lockHolder(planPaths.lock)) return;
  for (const { id, decision } of pendingDecisions(planPaths))
    if (decision.kind === "stop") discardDecision(planPaths, id);
}
