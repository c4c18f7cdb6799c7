import { PawlError } from "../core/errors.ts";
import type { Status } from "../core/status.ts";
import type { Entry } from "../ledger/entry.ts";
import { readHistory } from "../ledger/read.ts";
import { secretMask } from "../process/secrets.ts";
import { treePatch } from "../workspace/read-only.ts";
import { locatePlan, type PlanAddress } from "./locate.ts";
import { currentState, statusAt } from "./status.ts";

/** Where a plan stands. Like all here it writes nothing, and is safe during a run. */
export const status = async (address: PlanAddress = {}): Promise<Status> => statusAt(await locatePlan(address, "look"));

/** Every event of a plan, oldest first. */
export const history = async (address: PlanAddress = {}): Promise<Entry[]> =>
  readHistory(await locatePlan(address, "look")).entries;

const unknownTask = (id: string) =>
  new PawlError("usage", `The plan has no task ${id}.`, "`pawl status` lists the ids.");

/** The events of one task, which may since have left the plan. */
export async function taskHistory(id: string, address: PlanAddress): Promise<Entry[]> {
  const places = await locatePlan(address, "look");
  const entries = readHistory(places).entries.filter(({ task }) => task === id);
  if (entries.length === 0 && !currentState(places).state.tasks.has(id)) throw unknownTask(id);
  return entries;
}

/** What a task changed, whether that was accepted, shelved or is still in the tree. */
export async function taskPatch(id: string, address: PlanAddress & { stat?: boolean }): Promise<string> {
  const { env = process.env, stat = false } = address;
  const places = await locatePlan(address, "look");
  const { state } = currentState(places);
  const task = state.tasks.get(id);
  if (!task) throw unknownTask(id);
  const work = task === state.active && task.base ? { from: task.base, to: state.files.tree } : task.work;
  return work ? secretMask(env)(await treePatch(places.repository, env, work.from, work.to, { stat })) : "";
}
