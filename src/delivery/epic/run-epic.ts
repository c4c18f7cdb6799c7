import { NEEDS_HUMAN } from "../../core/epic/labels.ts";
import type { EpicStatus } from "../../core/epic/status.ts";
import { PawlError } from "../../core/errors.ts";
import { nameOf } from "../../core/issue-key.ts";
import { type Connection, connect } from "../../forge/connect.ts";
import { pendingDecisions } from "../../runner/decisions/inbox.ts";
import { planPathsOf } from "../../runner/start/plan-paths.ts";
import { assertLimits } from "../../runner/start/run-settings.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import { planPathFor } from "../issue/issue-plan.ts";
import { epicFolder } from "./cache.ts";
import { driveEpic } from "./loop.ts";
import { type OpenEpic, openEpic } from "./open.ts";
import type { EpicOptions } from "./options.ts";
import { storiesHere, worktreeOf } from "./worktrees.ts";

/** Runs an epic until no story can go further. Starting, resuming and joining another instance are the same path. */
export async function runEpic(options: EpicOptions): Promise<EpicStatus> {
  const { epic } = options;
  if (typeof epic === "number" && (!Number.isSafeInteger(epic) || epic < 1)) {
    throw new PawlError("usage", "An epic is named by its issue's number.", "For example: pawl epic 40");
  }
  assertLimits(options);
  const connection = await connect(options);
  const folder = epicFolder(connection.repository, epic);
  const holder = lockHolder(folder);
  if (holder) {
    const message = `Another pawl (pid ${holder.pid}) is running epic ${nameOf(epic)} in this clone.`;
    throw new PawlError("locked", message, "To work on more stories at once, give --jobs, or use another clone.");
  }
  const lock = await acquireLock(folder, { plan: `epic ${nameOf(epic)}` });
  try {
    const opened = await openEpic(connection, epic, options);
    await resumeEjected(connection, opened);
    return await driveEpic(connection, opened, options);
  } finally {
    lock.release();
  }
}

/** A decision made here on an ejected story, such as `pawl retry`, asks for it to go on. */
async function resumeEjected(connection: Connection, { reader }: OpenEpic): Promise<void> {
  for (const story of storiesHere(connection).filter((each) => each in reader.graph)) {
    const worktree = worktreeOf(connection, story);
    if (!worktree || pendingDecisions(planPathsOf(worktree, planPathFor(story))).length === 0) continue;
    await connection.tracker.removeLabel(story, NEEDS_HUMAN);
    reader.forget(story);
  }
}
