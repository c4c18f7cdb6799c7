// The one budget that all of an epic's stories share.
import { type Budget, overBudget, remaining, type Spend, totalSpend } from "../budget.ts";
import type { IssueKey } from "../issue-key.ts";
import { DEADLINE_REACHED } from "../run/rules/caller-limits.ts";
import { storiesOf } from "./graph.ts";
import { storyIn } from "./states.ts";
import type { EpicRun, EpicView } from "./view.ts";

type Spending = Pick<EpicRun, "maxCost" | "maxTokens" | "spent" | "tokens" | "isPastDeadline">;

/** The state marker has the limits that were last given, by any instance. They hold when the flags are left out. */
export const budgetOf = ({ record }: EpicView, run: Budget = {}): Budget => ({
  maxCost: record?.maxCost ?? run.maxCost,
  maxTokens: record?.maxTokens ?? run.maxTokens,
});

export function spentOnStory(view: EpicView, story: IssueKey, run: Spending = {}): Spend {
  const { usd, tokens = 0 } = storyIn(view, story);
  return { usd: Math.max(usd, run.spent?.[story] ?? 0), tokens: Math.max(tokens, run.tokens?.[story] ?? 0) };
}

export const spentOn = (view: EpicView, run?: Spending): Spend =>
  totalSpend(storiesOf(view.graph).map((story) => spentOnStory(view, story, run)));

/** A story's own budget, for its whole life: what it has spent, and all that the epic has left. */
export function storyBudget(view: EpicView, run: Spending, story: IssueKey): Budget {
  const { maxCost, maxTokens } = remaining(budgetOf(view, run), spentOn(view, run));
  const { usd, tokens } = spentOnStory(view, story);
  return {
    maxCost: maxCost === undefined ? undefined : usd + maxCost,
    maxTokens: maxTokens === undefined ? undefined : tokens + maxTokens,
  };
}

/** Why no story may begin a call, if that is so. */
export const overEpicBudget = (view: EpicView, run: Spending) =>
  overBudget(budgetOf(view, run), spentOn(view, run), "The epic") ??
  (run.isPastDeadline ? { reason: DEADLINE_REACHED, hint: "Run the same command to go on." } : undefined);

export const isBudgetSpent = (view: EpicView, run: Spending): boolean => overEpicBudget(view, run) !== undefined;
