import { join } from "node:path";
import type { Budget } from "../core/budget.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { readIfPresent, writeDurably } from "../system/disk.ts";

/** The limits that these plans share. They are kept, so that forgetting a flag at a restart does not lift one. */
export function queueBudget(plans: PlanPaths[], given: Budget): Budget {
  const slugs = plans.map(({ slug }) => slug).sort();
  const path = join(plans[0]?.lock ?? "", "queue-budgets.json");
  const kept: Record<string, Budget> = JSON.parse(readIfPresent(path) ?? "{}");
  const last = kept[slugs.join(" ")];
  const budget = { maxCost: given.maxCost ?? last?.maxCost, maxTokens: given.maxTokens ?? last?.maxTokens };
  if (JSON.stringify(budget) !== JSON.stringify(last ?? {}))
    writeDurably(path, JSON.stringify({ ...kept, [slugs.join(" ")]: budget }));
  return budget;
}
