import { postDecision } from "../runner/decisions/inbox.ts";
import { recordDecision, type Uptake } from "../runner/decisions/record-decision.ts";
import { type PlanAddress, rememberedPlans } from "../runner/start/locate.ts";
import { reservationOf } from "../runner/start/reservation.ts";
import { lockHolder } from "../system/lock.ts";
import { findRepository } from "../workspace/repository.ts";

/** Stops the run in progress, or else the one that waits. That may wait on a plan that is not the latest, or has no file. */
export async function stopRun(address: PlanAddress): Promise<Uptake> {
  const { plan, cwd = process.cwd(), env = process.env } = address;
  const plans = plan === undefined ? await rememberedPlans(await findRepository(cwd, env)) : [];
  const waiting = plans.some(({ lock }) => lockHolder(lock)) ? undefined : plans.find(reservationOf);
  if (!waiting) return recordDecision({ kind: "stop" }, address);
  postDecision(waiting, { decision: { kind: "stop" } });
  return "live-run";
}
