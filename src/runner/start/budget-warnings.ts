import type { Agent, AgentReport } from "../../agents/agent.ts";
import type { Budget } from "../../core/budget.ts";

/** Where a limit that was asked for cannot count an agent's calls. */
export function budgetWarnings(id: string, agent: Agent, report: AgentReport, budget: Budget): string[] {
  if (agent.reportsCost || !report.installed || (budget.maxCost ?? budget.maxTokens) === undefined) return [];
  const { tokens = "never", model, isPriced = false } = report.metering ?? {};
  if (tokens === "never") {
    return [`${id} reports no cost, so --max-cost cannot count its calls. Nor can --max-tokens: it reports no tokens.`];
  }
  if (tokens === "unknown") {
    return [
      `pawl does not know whether ${id} reports what it uses. --max-cost and --max-tokens count only what it does.`,
    ];
  }
  if (budget.maxCost === undefined || isPriced) return [];
  const problem = model
    ? `pawl has no price for ${model}, so --max-cost cannot count its calls`
    : "its model is not set, so there may be no price by which --max-cost can count its calls";
  return [`${id} reports no cost, and ${problem}. Use --max-tokens, or give the agent a \`price:\` in pawl.yaml.`];
}
