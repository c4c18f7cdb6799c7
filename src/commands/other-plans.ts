import { PawlError } from "../core/errors.ts";
import { needsPerson } from "../core/queue.ts";
import { statusAt } from "../runner/start/current-state.ts";
import { type PlanAddress, startedPlans } from "../runner/start/locate.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { findRepository } from "../workspace/repository.ts";

/** A command that names no plan means the one that ran last. These are the others that a person may have meant. */
export async function otherWaitingPlans(address: PlanAddress): Promise<string[]> {
  const { plan, cwd = process.cwd(), env = process.env } = address;
  if (plan !== undefined) return [];
  const [, ...others] = await startedPlans(await findRepository(cwd, env));
  return others.filter(isWaiting).map((planPaths) => planPaths.address);
}

function isWaiting(planPaths: PlanPaths): boolean {
  try {
    const { verdict, pendingDecisions } = statusAt(planPaths);
    return needsPerson(verdict) || pendingDecisions.length > 0;
  } catch (error) {
    // A fault in another plan must not hide this one.
    if (error instanceof PawlError) return false;
    throw error;
  }
}
