import { count } from "../core/count.ts";
import { budgetText, duration } from "../report/figures.ts";
import type { Overview } from "../runner/start/options.ts";
import type { Printer } from "./terminal.ts";

const REVIEWS = { phase: "after each phase, or at the end if there are none", final: "at the end", never: "never" };
const COMMITS = { phase: "after each phase, or each task if there are none", task: "after each task", never: "never" };

/** What a run says before it spends anything. */
export function showOverview(printer: Printer, overview: Overview, label?: string): void {
  const { plan, title, tasks, branch, agents, checks, terms, timeLimits } = overview;
  const rows: Record<string, string[]> = {
    Plan: [
      `${label ? `${label}: ` : ""}${plan}${title ? ` (${title})` : ""}: ${tasks.total > 0 ? `${tasks.open} of ${count(tasks.total, "task")} open` : "no tasks yet"}`,
    ],
    Branch: [branch ?? "none: HEAD is detached"],
    Folder: overview.worktree ? [overview.worktree] : [],
    Agent: agents.map(({ id, version, billing, roles }) => {
      const parts = agents.length > 1 ? ` (${roles.join(", ") || "a route"})` : "";
      return `${id}${version ? ` ${version}` : ""}${parts}${billing ? `, billed to ${billing}` : ""}`;
    }),
    Checks: checks.map(({ name, tier, run }) => `${tier.padEnd(5)}  ${name}: ${run.replace(/\s*\n\s*/g, "; ")}`),
    Limits: [
      `${count(terms.retries + 1, "attempt")} a task, ${count(terms.blockers, "blocker")}, ${count(terms.cycles, "repair")} a gate, ${budgetText(terms)}`,
      `${duration(timeLimits.attempt)} an attempt, ${duration(timeLimits.idle)} idle, ${duration(timeLimits.check)} a check`,
    ],
    Sandbox: overview.isSandboxed ? ["agents, checks and hooks are confined to the workspace"] : [],
    Review: [REVIEWS[terms.review]],
    Commit: [COMMITS[terms.commit]],
    Resume: overview.resuming,
  };
  for (const [name, lines] of Object.entries(rows)) {
    for (const [index, line] of lines.entries())
      printer.hanging([["bold", (index === 0 ? name : "").padEnd(8)]], 8, line);
  }
  for (const warning of overview.warnings) printer.hanging([["yellow", "warning: "]], 9, warning);
  printer.line();
}
