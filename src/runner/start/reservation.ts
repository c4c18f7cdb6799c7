import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Status } from "../../core/run/status.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import type { PlanPaths } from "./plan-paths.ts";

type Reservation = NonNullable<Status["reserved"]>;

/** In the folder that all worktrees share, because the plan may move to one. */
const folderOf = ({ repository, slug }: PlanPaths) => join(repository.commonDir, "pawl", "reserved", slug);

/** Why a process has the plan between its runs, if one does. */
export const reservationOf = (planPaths: PlanPaths): Reservation | undefined =>
  lockHolder(folderOf(planPaths))?.plan as Reservation | undefined;

/** Keeps other processes from running the plan, until the returned function is called or this process ends. */
export async function reservePlan(planPaths: PlanPaths, reservation: Reservation): Promise<() => void> {
  assertNotReserved(planPaths);
  return (await acquireLock(folderOf(planPaths), { plan: reservation })).release;
}

export function assertNotReserved(planPaths: PlanPaths): void {
  const holder = lockHolder(folderOf(planPaths));
  if (!holder || holder.pid === process.pid) return;
  throw new PawlError(
    "locked",
    `Another pawl (pid ${holder.pid}) has ${planPaths.planPath}, and runs it when it can go on.`,
    "Follow it with `pawl status`, or end it with `pawl stop`.",
  );
}
