import { relative } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Ending } from "../../core/run/events.ts";
import { isRequired } from "../../core/run/schedule.ts";
import { describe, type Status } from "../../core/run/status.ts";
import { toLine } from "../../ledger/entry.ts";
import { NoBoxesError } from "../../plan/add-boxes.ts";
import { isPipeline } from "../../plan/document.ts";
import { recordDecision } from "../../runner/decisions/record-decision.ts";
import { previewPlan } from "../../runner/run-plan.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { withPlanOfFeature } from "../../runner/start/feature.ts";
import { AmbiguousPlan, locatePlan, type PlanAddress } from "../../runner/start/locate.ts";
import type { WorkOptions } from "../../runner/start/options.ts";
import { worktreeOf } from "../../runner/start/plan-worktree.ts";
import { readIfPresent } from "../../system/disk.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { showOverview } from "../show-overview.ts";
import { showTasks } from "../show-status.ts";
import { canAsk, indented, out } from "../terminal.ts";
import { watchRun } from "../watch-run.ts";

type Flags = WorkOptions & { dryRun?: boolean; json?: boolean };

const questions = () => import("../questions.ts");

export function team(flags: Flags & { plan: string }): Promise<void> {
  if (isPipeline(flags.plan)) return work(flags);
  throw new PawlError(
    "usage",
    `A pipeline is a .yaml file, and ${flags.plan} is not.`,
    "To run a plan: pawl work PLAN",
  );
}

export async function work(flags: Flags): Promise<void> {
  if (flags.dryRun) return dryRun(flags);
  const asks = canAsk() && !flags.json && !flags.yes;
  let options: WorkOptions = flags;
  if (asks && options.feature === undefined) options = await askBeforeRun(options);

  const interrupts = catchInterrupts();
  let status: Status;
  do {
    status = await watchRun({ ...options, signal: interrupts.signal }, flags);
    // These are decisions, and a person made them once.
    options = { ...options, from: undefined, skipBlockers: false, again: false };
  } while (asks && (await getDecisions(status, await withPlanOfFeature(options))));
  const ending = status.verdict as Ending;
  process.exitCode = (ending === "INTERRUPTED" && interrupts.exitCode) || EXIT_FOR_VERDICT[ending];
}

async function dryRun(options: WorkOptions & Flags): Promise<void> {
  const { overview, state } = await previewPlan(options);
  const status = describe(state, false);
  const tasks = status.tasks.filter(
    ({ id, state: now, required }) => now === "pending" && required && !state.run.leftBehind.has(id),
  );
  if (options.json)
    return void process.stdout.write(
      `${toLine({ type: "dry-run", ...overview, wouldRun: tasks.map(({ id }) => id) })}\n`,
    );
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

/** Asks only when nothing else can run, so that no task waits on the answer. True if the run should go on. */
async function getDecisions(status: Status, address: PlanAddress): Promise<boolean> {
  if (status.verdict === "WAITING" && status.gate) return getApproval(status.gate, address);
  if (status.verdict !== "BLOCKED") return false;
  let decided = false;
  for (const task of status.tasks.filter(({ state, block }) => state === "blocked" && block?.cause !== "person")) {
    const decision = await (await questions()).askAboutBlocker(task);
    if (!decision) return false;
    await recordDecision(decision, address);
    decided = true;
  }
  return decided;
}

async function getApproval({ stage }: NonNullable<Status["gate"]>, address: PlanAddress): Promise<boolean> {
  const planPaths = await locatePlan(address, "look");
  const file = stage === "plan" ? planPaths.plan : planPaths.discovery;
  if (stage === "discovery") out.line(indented(readIfPresent(file) ?? "", "  "));
  const answer = await (await questions()).askForApproval(stage);
  if (answer === "edit") (await import("./edit.ts")).openEditor(file);
  else if (answer) await recordDecision(answer, address);
  return answer !== undefined;
}
