import type { StoryOptions } from "./options.ts";

/** The one limit that an epic's stories share, as a story's worker sees it. */
export interface SharedBudget {
  /** Takes a story's cost so far. */
  report(story: number, usd: number): Promise<void> | void;
  isSpent(): boolean;
}

/** The options by which a story reports each call's cost, and learns that the limit is reached. `usd` is its cost so far. */
export const sharing = (
  budget: SharedBudget,
  story: number,
  usd: number,
): Pick<StoryOptions, "afterEvent" | "isSharedBudgetSpent"> => ({
  isSharedBudgetSpent: () => budget.isSpent(),
  async afterEvent({ data }) {
    const cost = "usage" in data && data.usage?.usd;
    if (!cost) return;
    usd += cost;
    await budget.report(story, usd);
  },
});
