import { PawlError } from "../core/errors.ts";
import { workOf } from "../core/run/attempt.ts";
import type { Status } from "../core/run/status.ts";
import type { Entry } from "../ledger/entry.ts";
import { readHistory } from "../ledger/read.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import { locatePlan, type PlanAddress } from "../runner/start/locate.ts";
import { secretMask } from "../system/secrets.ts";
import { treePatch } from "../workspace/read-only.ts";

/** Where a plan stands. Like all here it writes nothing, and is safe during a run. */
export const status = async (address: PlanAddress = {}): Promise<Status> => statusAt(await locatePlan(address, "look"));

/** Every event of a plan, oldest first. */
export const history = async (address: PlanAddress = {}): Promise<Entry[]> =>
  readHistory(await locatePlan(address, "look")).entries;

const unknownTask = (id: string) =>
  new PawlError("usage", `The plan has no task ${id}.`, "`pawl status` lists the ids.");

/** The events of one task, which may since have left the plan. */
export async function taskHistory(id: string, address: PlanAddress): Promise<Entry[]> {
  const planPaths = await locatePlan(address, "look");
  const entries = readHistory(planPaths).entries.filter(({ task }) => task === id);
  if (entries.length === 0 && !currentState(planPaths).state.tasks.has(id)) throw unknownTask(id);
  return entries;
}

/** What a task changed, whether that was accepted, shelved or is still in the tree. */
export async function taskPatch(id: string, address: PlanAddress & { stat?: boolean }): Promise<string> {
  const { env = process.env, stat = false } = address;
  const planPaths = await locatePlan(address, "look");
  const { state } = currentState(planPaths);
  const task = state.tasks.get(id);
  if (!task) throw unknownTask(id);
  const work = workOf(state, task);
  return work ? secretMask(env)(await treePatch(planPaths.repository, env, work.from, work.to, { stat })) : "";
}
