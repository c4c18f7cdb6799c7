import { count } from "../../core/count.ts";
import { openDraft } from "../../core/run/lifecycle.ts";
import { isBlocker, isSettled, nextTask } from "../../core/run/schedule.ts";
import { tierOf } from "../../core/run/select-checks.ts";
import type { RunSettings } from "../../core/run/settings.ts";
import type { State } from "../../core/run/state.ts";
import { triesWarning } from "../../core/run/tries.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { readPin } from "../files/pins.ts";
import { budgetWarnings } from "./budget-warnings.ts";
import type { Inputs } from "./inputs.ts";
import type { Overview } from "./options.ts";
import { editedInCheckout, worktreeOf } from "./plan-worktree.ts";
import type { ResolvedAgents } from "./resolve-agents.ts";

/** `state` has taken in the start of the run. */
export function overviewOf(
  inputs: Inputs,
  resolvedAgents: ResolvedAgents,
  state: State,
  branch: string | null,
): Overview {
  const { planPaths, found, settings, mask } = inputs;
  const tasks = [...state.tasks.values()];
  const { idle, attempt, check, quick } = limitsOf(settings);
  const checks = [
    ...state.checks.list.map((each) => ({ name: each.name, tier: tierOf(state, quick, each), run: each.run })),
    ...found.document.plan.validation.map((run) => ({ name: "from the plan", tier: "task" as const, run: mask(run) })),
  ];
  return {
    plan: planPaths.planPath,
    title: state.plan.title || (state.lifecycle?.feature?.split("\n", 1).join().slice(0, 80) ?? ""),
    tasks: { open: tasks.filter((task) => !isSettled(task)).length, total: tasks.length },
    branch,
    worktree: worktreeOf(planPaths),
    agents: [...resolvedAgents.reports].flatMap(([id, report]) => {
      const roles = Object.entries(resolvedAgents.roles).flatMap(([role, ids]) => (ids.includes(id) ? role : []));
      return report.installed ? { id, roles, version: report.version, billing: report.billing } : [];
    }),
    checks,
    terms: state.run.settings,
    isSandboxed: state.run.settings.sandbox ?? Boolean(settings.sandbox),
    timeLimits: { idle, attempt, check },
    resuming: whatWasFound(inputs, state, branch),
    warnings: [
      ...found.document.plan.warnings.map(({ line, message }) => `${planPaths.planPath}:${line}: ${mask(message)}`),
      ...agentWarnings(resolvedAgents, state.run.settings),
      ...(checks.length === 0 && !state.plan.isPipeline ? [NO_CHECKS] : []),
      ...leftBehind(state),
      ...[triesWarning(state.run.settings) ?? []].flat(),
      ...editedInCheckout(planPaths).map(
        (path) => `Your edits to ${path} do not count: this run has its own copy in the worktree.`,
      ),
    ],
  };
}

const NO_CHECKS = "No checks were found, so only a task's own Verify: line can test it. Set `checks:` in pawl.yaml.";

function whatWasFound({ lastRun, found, planPaths }: Inputs, state: State, branch: string | null): string[] {
  if (!lastRun) return [];
  const tasks = [...state.tasks.values()];
  const done = tasks.filter((task) => task.state === "done").length;
  const blocked = tasks.filter(isBlocker).map(({ id }) => id);
  const next = openDraft(state) ? undefined : nextTask(state);
  const wasOn = lastRun.branch;
  const ending = lastRun.ending ? `ended ${lastRun.ending}` : "was cut short";
  const partial = next && next === state.active && next.base !== state.files.tree ? ", on its partial work" : "";
  return [
    `The last run ${ending}.${tasks.length > 0 ? ` ${done} of ${count(tasks.length, "task")} done.` : ""}`,
    blocked.length > 0 && `Still blocked: ${blocked.join(", ")}.`,
    wasOn && wasOn !== branch && `It ran on the branch ${wasOn}.`,
    found.unearned.length > 0 && `Ticks that were not earned are removed: ${found.unearned.join(", ")}.`,
    found.isEdited &&
      tasks.length > 0 &&
      readPin(planPaths, lastRun.pin) !== undefined &&
      "Your edits to the plan are taken in.",
    next && `Continuing with ${next.id}${partial}.`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

function agentWarnings({ agents, reports }: ResolvedAgents, budget: RunSettings): string[] {
  return [...reports].flatMap(([id, report]) => {
    if (!report.installed) return `${id} is not installed. ${report.fix}`;
    const agent = agents.get(id);
    return [...report.warnings, ...(agent ? budgetWarnings(id, agent, report, budget) : [])];
  });
}

function leftBehind({ run, tasks }: State): string[] {
  const open = [...tasks.values()].filter((task) => run.leftBehind.has(task.id) && !isSettled(task));
  if (open.length === 0) return [];
  const ids = open.slice(0, 8).map(({ id }) => id);
  return [`--from leaves ${count(open.length, "earlier task")} open: ${ids.join(", ")}${open.length > 8 ? ", …" : ""}`];
}
