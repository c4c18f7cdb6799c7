import { type Spend, spendOf, totalSpend } from "../../core/budget.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { StoryOptions } from "./options.ts";

/** The one limit that an epic's stories share, as a story's worker sees it. */
export interface SharedBudget {
  /** Takes what a story has spent so far. */
  report(story: IssueKey, spent: Spend): Promise<void> | void;
  isSpent(): boolean;
}

/** The options by which a story reports each call's cost, and learns that the limit is reached. `spent` is its total so far. */
export const sharing = (
  budget: SharedBudget,
  story: IssueKey,
  spent: Spend,
): Pick<StoryOptions, "afterEvent" | "isSharedBudgetSpent"> => ({
  isSharedBudgetSpent: () => budget.isSpent(),
  async afterEvent({ data }) {
    if (!("usage" in data && data.usage)) return;
    spent = totalSpend([spent, spendOf(data.usage)]);
    await budget.report(story, spent);
  },
});
