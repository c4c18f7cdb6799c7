import { existsSync } from "node:fs";
import type { Plan } from "../../core/plan.ts";
import type { PlanOutline } from "../../core/run/events.ts";
import type { State } from "../../core/run/state.ts";
import { type PlanDocument, readPlan } from "../../plan/document.ts";
import { unwrittenPlan } from "../../plan/fixed.ts";
import { loadPlanText } from "../../plan/load.ts";
import { removeNewTicks } from "../../plan/new-ticks.ts";
import { mustRunAlone } from "../../profiles/routes/must-run-alone.ts";
import type { Mask } from "../../system/secrets.ts";
import type { RunContext } from "../context.ts";
import { withoutGuardedTicks } from "../files/other-plans.ts";
import { digest, pinnedPlan } from "../files/pins.ts";
import type { PlanPaths } from "./plan-paths.ts";

const SMALL = { characters: 600, files: 3 };

export interface FoundPlan {
  /** What the file should say now: the edits that the ledger owes it are applied. */
  document: PlanDocument;
  /** Whether that is anything but the plan that pawl already knew. */
  isEdited: boolean;
  /** Boxes that were ticked while an agent could have done it. */
  unearned: string[];
}

/** Whether the last run died while an agent had the run of the tree, so that no edit to pawl's files can be trusted. */
export const wasExposed = ({ run, active, intent, openJobs }: State): boolean =>
  !run.ended && (active?.attempt !== undefined || intent?.type === "call-started" || openJobs.size > 0);

/** Holds the plan file against the ledger. It writes nothing. */
export function findPlanChanges(
  planPaths: PlanPaths,
  state: State,
  hasFeature = !!state.lifecycle?.feature,
): FoundPlan {
  const { unwritten } = state.plan;
  const known = pinnedPlan(planPaths, state);
  const before = known?.text();
  known?.apply(unwritten);
  const isGuarded = known !== undefined && wasExposed(state);
  // A feature's plan may be yet to come, or be on a branch that is not checked out.
  if ((isGuarded || hasFeature) && !existsSync(planPaths.plan) && (known || state.tasks.size === 0)) {
    return { document: known ?? unwrittenPlan(), isEdited: !known, unearned: [] };
  }
  const text = withoutGuardedTicks(planPaths, loadPlanText(planPaths.plan));
  if (known && (text === before || text === known.text())) return { document: known, isEdited: false, unearned: [] };

  const document = readPlan(text, { path: planPaths.address, pinned: known?.plan.tasks ?? [...state.tasks.values()] });
  document.apply(unwritten);
  const unearned = isGuarded ? removeNewTicks(document, known.plan.tasks) : [];
  return { document, isEdited: document.text() !== known?.text(), unearned };
}

/** What the ledger keeps of a plan: enough to decide by, and no prose. */
export function outlineOf(plan: Plan, mask: Mask, routeOf: RunContext["routeOf"] = () => undefined): PlanOutline {
  return {
    title: mask(plan.title),
    hasStatus: plan.hasStatus,
    phases: plan.phases.map(({ id, title, hasStatus }) => ({ id, title: mask(title), hasStatus })),
    tasks: plan.tasks.map((task) => {
      const { body, line, title, verify, command, ...outline } = task;
      const route = routeOf(task);
      return {
        ...outline,
        title: mask(title),
        verify: verify.map(mask),
        proseVerify: task.proseVerify?.map(mask),
        command: command && mask(command),
        agent: route?.agentId,
        isDelicate: mustRunAlone(task, route) || undefined,
        buildsPage: route?.name === "liveview-architect" || undefined,
        digest: digest(`${title}${body}`.replace(/\s/g, "")).slice(0, 8),
        isLarge: body.length > SMALL.characters || task.files.length > SMALL.files || undefined,
      };
    }),
    unverifiable: plan.acceptance.filter(({ command }) => !command).map(({ text }) => mask(text)),
    commands: [...plan.validation, ...plan.acceptance.flatMap(({ command }) => command ?? [])].map(mask),
    isPipeline: plan.dialect === "pipeline",
  };
}
