import { shellWord } from "../core/run/retry-strategy.ts";
import type { Status, TaskStatus } from "../core/run/status.ts";
import { deadEndsIn } from "../knowledge/scratchpad.ts";
import { statusAt } from "../runner/start/current-state.ts";
import { startedPlans } from "../runner/start/locate.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { readIfPresent } from "../system/disk.ts";
import { findRepository } from "../workspace/repository.ts";

const MOST_SHOWN = 5;

/** Where the latest unfinished plan stands, for a session that no run has started. */
export async function planSummary(cwd: string): Promise<string | undefined> {
  for (const planPaths of await startedPlans(await findRepository(cwd, process.env))) {
    const status = statusAt(planPaths);
    if (status.verdict !== "COMPLETED") return status.verdict === "PENDING" ? undefined : summarize(planPaths, status);
  }
  return undefined;
}

function summarize(planPaths: PlanPaths, { verdict, plan, tasks }: Status): string {
  const having = (state: TaskStatus["state"]) => tasks.filter((task) => task.state === state);
  const deadEnds = deadEndsIn(readIfPresent(planPaths.scratchpad) ?? "").trim();
  return [
    `pawl: the plan ${plan} is ${verdict}, with ${having("done").length} of ${tasks.length} tasks done.`,
    ...having("blocked")
      .slice(0, MOST_SHOWN)
      .map(({ id, title, block }) => `Blocked: ${id} ${title}. ${block?.reason ?? ""}`),
    ...having("pending")
      .slice(0, 1)
      .map(({ id, title }) => `Next: ${id} ${title}`),
    ...(verdict === "RUNNING" ? [] : [`The user can resume it with: pawl work ${shellWord(plan)}`]),
    ...(deadEnds ? ["", "Dead ends, not to be tried again:", deadEnds] : []),
  ].join("\n");
}
