import { PawlError } from "../../core/errors.ts";
import { keepAlive } from "../../forge/claims.ts";
import { ClaimLease } from "../../forge/claims-ref.ts";
import type { Connection } from "../../forge/connect.ts";

/**
 * Runs `write` while this instance alone holds the epic's own claim ref. Two that post the same comment at once
 * would both find none there. False if another instance holds it.
 */
export async function exclusively(connection: Connection, epic: number, write: () => Promise<void>): Promise<boolean> {
  const tenure = await ClaimLease.take(connection, epic).catch((error) => {
    if (!(error instanceof PawlError && error.kind === "locked")) throw error;
  });
  if (!tenure) return false;
  const stopBeating = keepAlive(tenure, connection.timing.lease);
  try {
    await write();
    return true;
  } finally {
    await stopBeating();
    await tenure.release();
  }
}
