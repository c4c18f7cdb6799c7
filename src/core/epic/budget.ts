// The one limit on what all of an epic's stories cost together.
import { storiesOf } from "./graph.ts";
import { storyIn } from "./states.ts";
import type { EpicRun, EpicView } from "./view.ts";

type Spending = Pick<EpicRun, "maxCost" | "spent">;

/** The state marker has the limit that was last given, by any instance. It holds when the flag is left out. */
export const maxCostOf = (view: EpicView, run: Spending): number | undefined => view.record?.maxCost ?? run.maxCost;

export const spentOn = (view: EpicView, { spent }: Spending = {}): number =>
  storiesOf(view.graph).reduce((sum, story) => sum + Math.max(storyIn(view, story).usd, spent?.[story] ?? 0), 0);

/** US dollars, or nothing if there is no limit. At 0, no story may begin a call. */
export function budgetLeft(view: EpicView, run: Spending): number | undefined {
  const maxCost = maxCostOf(view, run);
  return maxCost === undefined ? undefined : Math.max(0, maxCost - spentOn(view, run));
}

export const isBudgetSpent = (view: EpicView, run: Spending): boolean => budgetLeft(view, run) === 0;
