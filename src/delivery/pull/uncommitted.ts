import { pathsLeftOut } from "../../core/issue/left-out.ts";
import type { Status } from "../../core/run/status.ts";
import { instanceId } from "../../forge/claim-holder.ts";
import { readHistory } from "../../ledger/read.ts";
import { rememberedPlans } from "../../runner/start/locate.ts";
import type { Git } from "../../workspace/git.ts";
import { splitFields, within } from "../../workspace/paths.ts";
import type { DeliveryContext } from "./context.ts";

/** The paths that the checks saw and the branch lacks, where they may be part of the work. */
export async function uncommittedWork(
  context: Pick<DeliveryContext, "git" | "planPaths">,
  status: Status,
): Promise<string[]> {
  const { git, planPaths } = context;
  const plans = [planPaths, ...(await rememberedPlans(planPaths.repository))];
  const isOfAPlan = within(plans.flatMap(({ planPath, folderPath }) => [planPath, folderPath]));
  const dirty = (await dirtyPaths(git)).filter((path) => !isOfAPlan(path));
  return pathsLeftOut(status, userPathsHere(context), dirty);
}

/** The user's uncommitted paths each time that this clone's tree was read, since the work last came from another. */
export function userPathsHere({ planPaths }: Pick<DeliveryContext, "planPaths">): string[][] {
  const { entries } = readHistory(planPaths);
  const seat = instanceId(planPaths.repository);
  const elsewhere = entries.findLastIndex(
    (entry) => entry.type === "run-started" && (entry.data.terms.seat ?? seat) !== seat,
  );
  const arrival = entries.findIndex((entry, at) => at > elsewhere && entry.type === "run-started");
  return entries
    .slice(arrival < 0 ? entries.length : arrival)
    .flatMap((entry) => (entry.type === "tree-read" ? [entry.data.userPaths] : []));
}

export async function dirtyPaths(git: Git): Promise<string[]> {
  const lines = await git.bytes(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  return splitFields(lines).map((line) => line.slice(3));
}
