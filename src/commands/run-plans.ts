import { overBudget, remaining, spendOf, totalSpend } from "../core/budget.ts";
import { PawlError } from "../core/errors.ts";
import { AFTER_A_WAIT, leftGateRed, needsPerson, nextInQueue } from "../core/queue.ts";
import { hasUnfinishedWork } from "../core/run/decisions.ts";
import { DEADLINE_REACHED } from "../core/run/rules/caller-limits.ts";
import type { Status } from "../core/run/status.ts";
import type { PlanDeliveryOptions } from "../delivery/plan/options.ts";
import { recordDecision } from "../runner/decisions/record-decision.ts";
import { dropStaleStops, previewPlan, runPlan } from "../runner/run-plan.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import { withPlanOfFeature } from "../runner/start/feature.ts";
import { locatePlan, rememberPlan } from "../runner/start/locate.ts";
import type { WorkOptions } from "../runner/start/options.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { followPointer } from "../runner/start/plan-worktree.ts";
import { reservePlan } from "../runner/start/reservation.ts";
import { awaitDecision, takeStops, type Wait } from "./await-decision.ts";
import { queueBudget } from "./queue-budget.ts";
import type { PullWatch } from "./watch-pulls.ts";

export interface QueueOptions extends PlanDeliveryOptions {
  /** The plans to run, in order. Default: the one that `plan` or `feature` means. */
  plans?: string[];
  /** Where the runs would end for want of a person, wait for a decision and go on. */
  stay?: boolean;
  /** Runs one plan. */
  run?(options: PlanDeliveryOptions): Promise<Status>;
  /** Waits in place of `awaitDecision`, as to ask at a terminal too. */
  wait?(plans: PlanPaths[], wait: Wait): Promise<PlanPaths[] | undefined>;
}

interface Queued {
  name?: string;
  planPaths: PlanPaths;
  status?: Status;
}

/** Runs plans one after another in one working tree, and gives the last status of each. */
export async function runPlans({ plans = [], ...options }: QueueOptions): Promise<Status[]> {
  const { stay, run = runOrDeliver, wait = awaitDecision, signal = new AbortController().signal, until } = options;
  assertBaseHasPull(options);
  if (plans.length < 2 && !stay) return [await run({ ...options, plan: plans[0] ?? options.plan })];

  const queue = await openQueue(plans.length > 0 ? plans : [options.plan], options);
  if (queue.length > 1) Object.assign(options, queueBudget(pathsOf(queue), options));
  const pulls = stay && options.pr ? (await import("./watch-pulls.ts")).watchPulls(options) : undefined;
  const waitForQueue = (how: Wait) => wait(pathsOf(queue), how);
  const releases: (() => void)[] = [];
  try {
    for (const { planPaths } of queue) releases.push(await reservePlan(planPaths, stay ? "stay" : "queue"));
    for (const { planPaths } of queue) dropStaleStops(planPaths);
    let due = queue.length > 1 ? nextInQueue(queue, ({ planPaths }) => statusAt(planPaths).verdict, options.pr) : queue;
    while ((await runEach(queue, due, options, pulls)) && stay) {
      if (!queue.some(({ status }) => status && needsPerson(status.verdict))) break;
      const decided = await (pulls?.during({ signal, until }, waitForQueue) ?? waitForQueue({ signal, until }));
      if (!decided) break;
      due = queue.filter(({ planPaths }) => decided.includes(planPaths));
      Object.assign(options, AFTER_A_WAIT);
    }
  } finally {
    for (const release of releases) release();
  }
  return queue.map(({ status, planPaths }) => (queue.length === 1 && status) || latestStatus(planPaths, status));
}

/** One run of one plan. The forge's code is loaded only for a pull request. */
export async function runOrDeliver(options: PlanDeliveryOptions): Promise<Status> {
  return options.pr ? (await import("../delivery/plan/deliver-plan.ts")).deliverPlan(options) : runPlan(options);
}

export function assertBaseHasPull({ base, pr }: PlanDeliveryOptions): void {
  if (base !== undefined && !pr) throw new PawlError("usage", "--base is for a pull request.", "Add --pr.");
}

const pathsOf = (queue: Queued[]) => queue.map(({ planPaths }) => planPaths);

/** Reads every plan first, so that a mistake in the last is not found in the morning. */
async function openQueue(names: (string | undefined)[], options: WorkOptions): Promise<Queued[]> {
  if (names.length > 1 && options.from !== undefined) {
    throw new PawlError(
      "usage",
      "--from names a task of one plan.",
      "Use `pawl retry ID --plan PLAN`, then run them all.",
    );
  }
  if (names.length > 1 && options.worktree) {
    const fix = "Make one with `git worktree add`, and run the plans in it.";
    throw new PawlError("usage", "--worktree takes one plan, and each of several builds on the one before.", fix);
  }
  const queue: Queued[] = [];
  for (const name of names) {
    const planPaths = await locatePlan(await withPlanOfFeature({ ...options, plan: name }), "work");
    if (queue.some((other) => other.planPaths.store === planPaths.store)) continue;
    if (names.length > 1) await previewPlan({ ...options, plan: name });
    queue.push({ name: name ?? (options.feature === undefined ? nameOf(planPaths) : undefined), planPaths });
  }
  if (queue.length > 1) for (const { planPaths } of queue) rememberPlan(planPaths);
  return queue;
}

/** False if a person or a limit has ended the whole command. */
async function runEach(queue: Queued[], due: Queued[], options: QueueOptions, pulls?: PullWatch): Promise<boolean> {
  const { run = runOrDeliver, signal, until = Number.POSITIVE_INFINITY } = options;
  const isAlone = queue.length === 1;
  for (const entry of due) {
    const others = queue.filter((other) => other !== entry);
    const spentBy = (plans: Queued[]) => totalSpend(plans.map(({ planPaths }) => spendOf(statusAt(planPaths).usage)));
    const over = isAlone ? undefined : overBudget(options, spentBy(queue), "The queue");
    const limit = over ?? (!isAlone && Date.now() >= until ? { reason: DEADLINE_REACHED } : undefined);
    if (limit) {
      const hints = over ? [over.hint] : [];
      for (const left of due.slice(due.indexOf(entry))) left.status = notStarted(left, limit.reason, hints);
      return false;
    }
    if (!isAlone && takeStops(pathsOf(queue))) return false;
    for (const other of others) await setAsideUnfinishedWork(other, options);

    const otherPlans = pathsOf(others).flatMap(({ root, address }) => (root === entry.planPaths.root ? address : []));
    let isStopped = false;
    entry.status = await run({
      ...options,
      ...(isAlone ? {} : { ...remaining(options, spentBy(others)), otherPlans }),
      allowRed: options.allowRed || others.some(({ planPaths }) => leftGateRed(currentState(planPaths).state)),
      plan: entry.name,
      onEvent(event) {
        if (event.type === "decided" && event.data.decision.kind === "stop") isStopped = true;
        options.onEvent?.(event);
      },
    }).catch((error) => (isAlone ? Promise.reject(error) : asWaiting(entry, error)));
    entry.planPaths = followPointer(entry.planPaths);
    if (isStopped || signal?.aborted) return false;
    await pulls?.remember(entry.planPaths);
  }
  return true;
}

async function setAsideUnfinishedWork({ name, planPaths }: Queued, { cwd, env }: WorkOptions): Promise<void> {
  if (hasUnfinishedWork(currentState(planPaths).state))
    await recordDecision({ kind: "set-aside" }, { plan: name, cwd, env });
}

function notStarted({ planPaths }: Queued, reason: string, hints: string[]): Status {
  const status = statusAt(planPaths);
  return needsPerson(status.verdict) ? status : { ...status, verdict: "INCOMPLETE", reason, hints };
}

/** A plan that cannot start does not hold up the next. */
function asWaiting({ planPaths }: Queued, error: unknown): Status {
  if (!(error instanceof PawlError) || error.kind === "fault" || error.kind === "locked") throw error;
  return { ...statusAt(planPaths), verdict: "WAITING", reason: error.message, hints: [...error.hints] };
}

/** Its tasks as they are now, since its work may have been set aside after its run. */
function latestStatus(planPaths: PlanPaths, ran: Status | undefined): Status {
  const now = statusAt(planPaths);
  return ran ? { ...ran, tasks: now.tasks } : now;
}

const nameOf = ({ root, address }: PlanPaths) => `${root}/${address}`;
