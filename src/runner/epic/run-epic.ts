import type { EpicStatus } from "../../core/epic/status.ts";
import { PawlError } from "../../core/errors.ts";
import { connect } from "../../forge/connect.ts";
import { acquireLock, lockHolder } from "../../process/lock.ts";
import { assertLimits } from "../start/terms.ts";
import { epicFolder } from "./cache.ts";
import { driveEpic } from "./loop.ts";
import { openEpic } from "./open.ts";
import type { EpicOptions } from "./options.ts";

/** Runs an epic until no story can go further. Starting, resuming and joining another instance are the same path. */
export async function runEpic(options: EpicOptions): Promise<EpicStatus> {
  const { epic } = options;
  if (!Number.isSafeInteger(epic) || epic < 1) {
    throw new PawlError("usage", "An epic is named by its issue's number.", "For example: pawl epic 40");
  }
  assertLimits(options);
  const connection = await connect(options);
  const folder = epicFolder(connection.repository, epic);
  const holder = lockHolder(folder);
  if (holder) {
    const message = `Another pawl (pid ${holder.pid}) is running epic #${epic} in this clone.`;
    throw new PawlError("locked", message, "To work on more stories at once, give --jobs, or use another clone.");
  }
  const lock = await acquireLock(folder, { plan: `epic #${epic}` });
  try {
    return await driveEpic(connection, await openEpic(connection, epic, options), options);
  } finally {
    lock.release();
  }
}
