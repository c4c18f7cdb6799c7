import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { ClaimLease } from "../../forge/claim-lease.ts";
import { keepAlive } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";

/**
 * Runs `write` while this instance alone holds the epic's own claim ref. Two that post the same comment at once
 * would both find none there. False if another instance holds it.
 */
export async function withEpicClaim(
  connection: Connection,
  epic: IssueKey,
  write: () => Promise<void>,
): Promise<boolean> {
  const lease = await ClaimLease.take(connection, epic).catch((error) => {
    if (!(error instanceof PawlError && error.kind === "locked")) throw error;
  });
  if (!lease) return false;
  const stopRenewing = keepAlive(lease, connection.timing.lease);
  try {
    await write();
    return true;
  } finally {
    await stopRenewing();
    await lease.release();
  }
}
