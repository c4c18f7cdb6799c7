import { shellWord } from "../core/critic.ts";
import type { TaskStatus } from "../core/status.ts";
import { deadEndsIn } from "../knowledge/scratchpad.ts";
import { readIfPresent } from "../ledger/disk.ts";
import { locatePlan } from "../runner/locate.ts";
import { statusAt } from "../runner/status.ts";

const MOST_SHOWN = 5;

/** Where the latest unfinished plan stands, for a session that no run has started. */
export async function standing(cwd: string): Promise<string | undefined> {
  const places = await locatePlan({ cwd }, "work");
  const { verdict, plan, tasks } = statusAt(places);
  if (verdict === "COMPLETED" || verdict === "PENDING") return undefined;
  const having = (state: TaskStatus["state"]) => tasks.filter((task) => task.state === state);
  const deadEnds = deadEndsIn(readIfPresent(places.scratchpad) ?? "").trim();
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
