import { PawlError } from "../core/errors.ts";
import type { Status } from "../core/run/status.ts";
import type { Entry } from "../ledger/entry.ts";
import { readHistory } from "../ledger/read.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import { locatePlan, type PlanAddress } from "../runner/start/locate.ts";

/** Where a plan stands. Like all here it writes nothing, and is safe during a run. */
export const status = async (address: PlanAddress = {}): Promise<Status> => statusAt(await locatePlan(address, "look"));

/** Every event of a plan, oldest first. */
export const history = async (address: PlanAddress = {}): Promise<Entry[]> =>
  readHistory(await locatePlan(address, "look")).entries;

export const unknownTask = (id: string): PawlError =>
  new PawlError("usage", `The plan has no task ${id}.`, "`pawl status` lists the ids.");

/** The events of one task, which may since have left the plan. */
export async function taskHistory(id: string, address: PlanAddress): Promise<Entry[]> {
  const planPaths = await locatePlan(address, "look");
  // It brings much of the runner with it, which `status` should not wait for.
  const { loadHistory } = await import("./history.ts");
  const entries = loadHistory(planPaths).attributed.flatMap(({ entry, tasks }) => (tasks.includes(id) ? entry : []));
  if (entries.length === 0 && !currentState(planPaths).state.tasks.has(id)) throw unknownTask(id);
  return entries;
}
