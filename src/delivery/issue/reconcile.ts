import { PawlError } from "../../core/errors.ts";
import { describe } from "../../core/run/status.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { tally } from "../../report/attention.ts";
import { branchOf, commitAt } from "../../workspace/repository.ts";
import { contains, enterBranch, follow, headRef, mergeIn } from "./branch.ts";
import { markTasks } from "./mark-tasks.ts";
import { isAhead, restoreRecord, type WorkRecord } from "./record.ts";
import type { Story } from "./story.ts";
import { clearLeftovers } from "./uncommitted.ts";

/** What origin holds of a story. */
export interface AtOrigin {
  branch: string;
  base: string;
  baseTip?: string;
  /** The tip of the branch there. */
  pushed?: string;
  record?: WorkRecord;
}

/** Brings the working tree, the plan and the ledger into line with origin, which outranks them. */
export async function reconcile(story: Story, origin: AtOrigin, isFirst: boolean): Promise<void> {
  const { git, planPaths, note } = story;
  const { branch, base, baseTip, pushed, record } = origin;
  if (!baseTip) throw new PawlError("usage", `origin has no branch ${base}.`, "Push it, or name another with --base.");
  const local = await commitAt(git, headRef(branch));
  const before = fold(readHistory(planPaths).entries);
  const isOvertaken = record !== undefined && (await isAhead(story, record));

  if (isOvertaken && (await branchOf(git)) === branch) await clearLeftovers(story, before);
  await enterBranch(story, branch, pushed ?? baseTip);
  // The record of a clone that had committed nothing stands on the base.
  const goal = pushed ?? (isOvertaken && !record.facts.head ? baseTip : undefined);
  if (local && goal && local !== goal) {
    const hasNothingOwn = local === record?.facts.head || (await contains(git, goal, local));
    if (isOvertaken || hasNothingOwn) await follow(story, local, goal);
    else if (!(await contains(git, local, goal))) await mergeIn(story, branch);
  }
  if (isOvertaken) await restoreRecord(story, record);

  const state = isOvertaken ? fold(readHistory(planPaths).entries) : before;
  if (state.seq === 0) return;
  if (isFirst) {
    const status = describe(state, false);
    const stage = `${status.stage.toLowerCase()}${status.tasks.length > 0 ? `, ${tally(status)}` : ""}`;
    note(`Resuming #${story.number} from ${isOvertaken ? "the forge" : "this clone"}: ${stage}.`);
    note(`Branch ${branch}: ${whereabouts(local !== null, pushed !== undefined)}.`);
  }

  const last = state.files.commits.at(-1)?.commit;
  const isEmpty = last && (await contains(git, baseTip, "HEAD")) && !(await contains(git, "HEAD", last));
  const lost = [...state.tasks.values()].filter((task) => task.state === "done" && task.evidence !== "claimed");
  const hasUncommitted = state.gate.uncommitted.length > 0 || state.active !== undefined;
  if (!isEmpty || lost.length === 0 || (hasUncommitted && !isOvertaken && local === state.files.position?.head)) return;
  note(`${branch} has none of the recorded commits, so the implementation starts again.`);
  markTasks(
    planPaths,
    state,
    "untick",
    lost.map(({ id }) => id),
  );
}

function whereabouts(isHere: boolean, isThere: boolean): string {
  if (isHere) return isThere ? "here and on origin" : "here, and not yet on origin";
  return isThere ? "fetched from origin" : "neither here nor on origin, so it is made anew";
}
