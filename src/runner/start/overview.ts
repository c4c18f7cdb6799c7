import type { Tier } from "../../core/checks.ts";
import { openDraft } from "../../core/lifecycle.ts";
import { isBlocker, isSettled, nextTask } from "../../core/schedule.ts";
import type { State } from "../../core/state.ts";
import type { Terms } from "../../core/terms.ts";
import { count } from "../../ledger/narrate.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { editedAtHome, worktreeOf } from "../away.ts";
import { tierOf } from "../judges.ts";
import { readPin } from "../pins.ts";
import type { Inputs } from "./inputs.ts";
import type { Roster } from "./roster.ts";

/** What a run is about to do, and on what terms. */
export interface Overview {
  plan: string;
  title: string;
  tasks: { open: number; total: number };
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Where the plan runs, if that is not the checkout. */
  worktree?: string;
  agents: { id: string; roles: string[]; version?: string; billing?: string }[];
  checks: { name: string; tier: Tier; run: string }[];
  terms: Terms;
  /** In milliseconds. */
  timeLimits: { idle: number; attempt: number; check: number };
  /** What was found of earlier runs, and where this one continues. Empty for a first run. */
  resuming: string[];
  warnings: string[];
}

/** `state` has taken in the start of the run, and `inputs.state` is as the last one left it. */
export function overviewOf(inputs: Inputs, roster: Roster, state: State, branch: string | null): Overview {
  const { places, found, settings, mask } = inputs;
  const tasks = [...state.tasks.values()];
  const { idle, attempt, check } = limitsOf(settings);
  const checks = [
    ...state.checks.list.map((each) => ({ name: each.name, tier: tierOf(state, settings, each), run: each.run })),
    ...found.document.plan.validation.map((run) => ({ name: "from the plan", tier: "task" as const, run: mask(run) })),
  ];
  return {
    plan: places.planPath,
    title: state.plan.title || (state.lifecycle?.feature?.split("\n", 1).join().slice(0, 80) ?? ""),
    tasks: { open: tasks.filter((task) => !isSettled(task)).length, total: tasks.length },
    branch,
    worktree: worktreeOf(places),
    agents: [...roster.reports].flatMap(([id, report]) => {
      const roles = Object.entries(roster.roles).flatMap(([role, ids]) => (ids.includes(id) ? role : []));
      return report.installed ? { id, roles, version: report.version, billing: report.billing } : [];
    }),
    checks,
    terms: state.run.terms,
    timeLimits: { idle, attempt, check },
    resuming: inputs.state.plan.path ? whatWasFound(inputs, state, branch) : [],
    warnings: [
      ...found.document.plan.warnings.map(({ line, message }) => `${places.planPath}:${line}: ${mask(message)}`),
      ...agentWarnings(roster, state.run.terms),
      ...(checks.length === 0 && !state.plan.isPipeline ? [NO_CHECKS] : []),
      ...leftBehind(state),
      ...editedAtHome(places).map(
        (path) => `Your edits to ${path} do not count: this run has its own copy in the worktree.`,
      ),
    ],
  };
}

const NO_CHECKS = "No checks were found, so only a task's own Verify: line can test it. Set `checks:` in pawl.yaml.";

function whatWasFound({ state: before, found, places }: Inputs, state: State, branch: string | null): string[] {
  const tasks = [...state.tasks.values()];
  const done = tasks.filter((task) => task.state === "done").length;
  const blocked = tasks.filter(isBlocker).map(({ id }) => id);
  const next = openDraft(state) ? undefined : nextTask(state);
  const wasOn = before.files.position?.branch;
  const ending = before.run.ended ? `ended ${before.run.conclusion?.verdict}` : "was cut short";
  const partial = next && next === state.active && next.base !== state.files.tree ? ", on its partial work" : "";
  return [
    `The last run ${ending}.${tasks.length > 0 ? ` ${done} of ${count(tasks.length, "task")} done.` : ""}`,
    blocked.length > 0 && `Still blocked: ${blocked.join(", ")}.`,
    wasOn && wasOn !== branch && `It ran on the branch ${wasOn}.`,
    found.unearned.length > 0 && `Ticks that were not earned are removed: ${found.unearned.join(", ")}.`,
    found.isEdited &&
      tasks.length > 0 &&
      readPin(places, before.plan.pin) !== undefined &&
      "Your edits to the plan are taken in.",
    next && `Continuing with ${next.id}${partial}.`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

function agentWarnings({ agents, reports }: Roster, { maxCost }: Terms): string[] {
  return [...reports].flatMap(([id, report]) => {
    if (!report.installed) return `${id} is not installed. ${report.fix}`;
    const isUncounted = maxCost !== undefined && !agents.get(id)?.reportsCost;
    return [
      ...report.warnings,
      ...(isUncounted ? [`${id} reports no cost, so --max-cost cannot count its calls.`] : []),
    ];
  });
}

function leftBehind({ run, tasks }: State): string[] {
  const open = [...tasks.values()].filter((task) => run.leftBehind.has(task.id) && !isSettled(task));
  if (open.length === 0) return [];
  const ids = open.slice(0, 8).map(({ id }) => id);
  return [`--from leaves ${count(open.length, "earlier task")} open: ${ids.join(", ")}${open.length > 8 ? ", …" : ""}`];
}
