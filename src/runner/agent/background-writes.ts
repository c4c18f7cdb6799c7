import { setTimeout as pause } from "node:timers/promises";
import { isLogName } from "../../core/file-kinds.ts";
import type { RunContext } from "../context.ts";
import { pathsBetween } from "../git/trees.ts";

/** The pauses between looks. What writes nothing for all of them together is taken to be idle. */
const PAUSES_MS = [100, 200, 400, 600, 900];

/** The files that an agent's commands go on writing after its turn has ended. A server's log is none of them. */
export async function backgroundWrites(context: RunContext, areAlive: () => Promise<boolean>): Promise<string[]> {
  const { workspace } = context;
  // git may fail on a file that is being written, and the next look will do.
  const look = () => workspace.snapshot().catch(() => undefined);
  let first = await look();
  for (const ms of PAUSES_MS) {
    await pause(ms);
    const tree = await look();
    if (!(await areAlive())) break;
    const paths = first && tree ? await pathsBetween(context, first, tree) : [];
    const written = paths.filter((path) => !isLogName(path) && !path.endsWith(".pid"));
    if (written.length > 0) return written;
    first ??= tree;
  }
  return [];
}
