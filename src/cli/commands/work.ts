import { join, relative } from "node:path";
import { awaitDecision } from "../../commands/await-decision.ts";
import { assertBaseHasPull, runOrDeliver, runPlans } from "../../commands/run-plans.ts";
import { PawlError } from "../../core/errors.ts";
import { highestVerdict } from "../../core/queue.ts";
import { isRequired } from "../../core/run/schedule.ts";
import { describe, type Status } from "../../core/run/status.ts";
import type { PlanDeliveryOptions } from "../../delivery/plan/options.ts";
import { toLine } from "../../ledger/entry.ts";
import { NoBoxesError } from "../../plan/add-boxes.ts";
import { isPipeline } from "../../plan/document.ts";
import { recordDecision } from "../../runner/decisions/record-decision.ts";
import { previewPlan } from "../../runner/run-plan.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { AmbiguousPlan, locatePlan } from "../../runner/start/locate.ts";
import type { WorkOptions } from "../../runner/start/options.ts";
import { worktreeOf } from "../../runner/start/plan-worktree.ts";
import { findRepository } from "../../workspace/repository.ts";
import { askAndAwait, showWaiting } from "../await-person.ts";
import { detach, noteStart } from "../background.ts";
import { exitCodeFor } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { showOverview } from "../show-overview.ts";
import { showQueue, showTasks } from "../show-status.ts";
import { canAsk, err, out } from "../terminal.ts";
import { watchRun } from "../watch-run.ts";

type Flags = PlanDeliveryOptions & {
  plans?: string[];
  stay?: boolean;
  detach?: boolean;
  dryRun?: boolean;
  json?: boolean;
};

const questions = () => import("../questions.ts");

export function team(flags: Flags & { plan: string }): Promise<void> {
  if (isPipeline(flags.plan)) return work(flags);
  throw new PawlError(
    "usage",
    `A pipeline is a .yaml file, and ${flags.plan} is not.`,
    "To run a plan: pawl work PLAN",
  );
}

export async function work({ plans = [], ...flags }: Flags): Promise<void> {
  if (flags.dryRun) {
    for (const plan of plans.length > 0 ? plans : [flags.plan]) await dryRun({ ...flags, plan });
    return;
  }
  if (flags.detach) return detach(flags);
  const asks = canAsk() && !flags.json && !flags.yes;
  const isQueue = plans.length > 1;
  let options: WorkOptions = isQueue ? flags : { ...flags, plan: plans[0] ?? flags.plan };
  const namesNoPlan = !isQueue && options.plan === undefined && options.feature === undefined;
  if (asks && !isQueue && options.feature === undefined) options = await askBeforeRun(options);

  const { root } = await findRepository(process.cwd(), process.env);
  const printer = flags.json ? err : out;
  const interrupts = catchInterrupts();
  const statuses = await runPlans({
    ...options,
    plans: isQueue ? plans : [],
    stay: flags.stay || asks,
    signal: interrupts.signal,
    onStart: (_, { places }) =>
      noteStart(places.store, namesNoPlan ? join(relative(process.cwd(), root), places.address) : undefined),
    onNote: (text) => printer.line(["cyan", text]),
    run: (each) => (flags.pr ? watchDelivery(each, flags) : watchRun(each, flags)),
    wait(waiting, wait) {
      if (asks) return askAndAwait(waiting, wait, flags.stay ?? false);
      showWaiting(printer);
      return awaitDecision(waiting, wait);
    },
  });
  if (isQueue) showQueue(printer, statuses);
  process.exitCode = exitCodeFor(highestVerdict(statuses.map(({ verdict }) => verdict)), interrupts);
}

/** The events end with the plan's verdict, so one more line tells a program what came of its pull request. */
async function watchDelivery(options: PlanDeliveryOptions, flags: Flags): Promise<Status> {
  const status = await watchRun(options, flags, runOrDeliver);
  const { plan, verdict, reason, delivery } = status;
  if (flags.json) process.stdout.write(`${toLine({ type: "delivery", plan, verdict, reason, ...delivery })}\n`);
  return status;
}

async function dryRun(options: Flags): Promise<void> {
  assertBaseHasPull(options);
  const delivery = options.pr
    ? await (await import("../../delivery/plan/deliver-plan.ts")).previewDelivery(options)
    : undefined;
  const { overview, state } = await previewPlan({ ...options, forPull: options.pr });
  overview.branch = delivery?.branch ?? overview.branch;
  const status = describe(state, false);
  const tasks = status.tasks.filter(
    ({ id, state: now, required }) => now === "pending" && required && !state.run.leftBehind.has(id),
  );
  if (options.json)
    return void process.stdout.write(
      `${toLine({ type: "dry-run", ...overview, delivery, wouldRun: tasks.map(({ id }) => id) })}\n`,
    );
  if (delivery)
    out.line(["cyan", `The work would go on ${delivery.branch}, for a pull request into ${delivery.base}.`]);
  showOverview(out, overview);
  showTasks(out, { ...status, tasks });
  out.line(`${tasks.length > 0 ? "\n" : "No task would run. "}This was a dry run: nothing ran, and nothing changed.`);
}

/** Asks what only a person can say, before the run starts. */
async function askBeforeRun(options: WorkOptions): Promise<WorkOptions> {
  const planPaths = await locatePlan(options, "work").catch(async (error) => {
    const plan = error instanceof AmbiguousPlan && (await (await questions()).askWhichPlan(error.candidates));
    if (!plan) throw error;
    return locatePlan({ plan }, "work");
  });
  const asked = { ...options, plan: worktreeOf(planPaths) ? options.plan : relative(process.cwd(), planPaths.plan) };
  try {
    const tasks = [...currentState(planPaths).state.tasks.values()];
    const first = tasks.findIndex(({ id }) => id === options.from);
    const earlier = tasks.slice(0, Math.max(first, 0)).filter((task) => task.state === "pending" && isRequired(task));
    if (options.from === undefined || earlier.length === 0) return asked;
    const answer = await (await questions()).askAboutEarlierTasks(
      options.from,
      earlier.map(({ id }) => id),
    );
    if (!answer) throw new PawlError("waiting", "Nothing was started.");
    if (answer === "leave") return asked;
    if (tasks[first]?.state !== "done") await recordDecision({ kind: "retry", task: options.from }, asked);
    return { ...asked, from: undefined };
  } catch (error) {
    if (!(error instanceof NoBoxesError) || !(await (await questions()).askToAddBoxes(error.message))) throw error;
    await (await import("./init.ts")).addBoxesTo(planPaths.plan);
    return askBeforeRun(asked);
  }
}
