import type { Checkout, IssueOrigin } from "../../core/issue/view.ts";
import { nameOf } from "../../core/issue-key.ts";
import { describe } from "../../core/run/status.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { tally } from "../../report/attention.ts";
import { branchOf, commitAt } from "../../workspace/repository.ts";
import { assertBase, contains, enterBranch, followOrigin, headRef } from "../pull/branch.ts";
import { checkAccess } from "../pull/pull-request.ts";
import type { IssueContext } from "./issue-context.ts";
import { clearLeftovers } from "./leftovers.ts";
import { isRecordAhead, restoreRecord } from "./record.ts";
import { ignoreFolder } from "./state-file.ts";

/** Brings the working tree, the plan and the ledger into line with origin, which outranks them. */
export async function reconcile(context: IssueContext, origin: IssueOrigin, isFirst: boolean): Promise<Checkout> {
  const { git, planPaths, note } = context;
  const { branch, pushed, record } = origin;
  const baseTip = assertBase(origin);
  if (isFirst && !record?.facts.verified) await checkAccess(context, origin);
  ignoreFolder(planPaths);
  const local = await commitAt(git, headRef(branch));
  const before = fold(readHistory(planPaths).entries);
  const isOvertaken = record !== undefined && (await isRecordAhead(context, record));

  if (isOvertaken && (await branchOf(git)) === branch) await clearLeftovers(context, before);
  await enterBranch(context, branch, pushed ?? baseTip);
  await followOrigin(context, origin, local, isOvertaken);
  if (isOvertaken) await restoreRecord(context, record);

  const state = isOvertaken ? fold(readHistory(planPaths).entries) : before;
  const status = describe(state, false);
  if (isFirst && state.seq > 0) {
    const stage = `${status.stage.toLowerCase()}${status.tasks.length > 0 ? `, ${tally(status)}` : ""}`;
    note(`Resuming ${nameOf(context.key)} from ${isOvertaken ? "the forge" : "this clone"}: ${stage}.`);
    note(`Branch ${branch}: ${whereBranchIs(local !== null, pushed !== undefined)}.`);
  }

  const last = state.files.commits.at(-1)?.commit;
  const hasUncommitted = state.gate.uncommitted.length > 0 || state.active !== undefined;
  return {
    head: await commitAt(git, "HEAD"),
    tasks: status.tasks,
    hasLostCommits: !!last && (await contains(git, baseTip, "HEAD")) && !(await contains(git, "HEAD", last)),
    holdsUncommittedWork: hasUncommitted && !isOvertaken && local === state.files.position?.head,
  };
}

function whereBranchIs(isHere: boolean, isThere: boolean): string {
  if (isHere) return isThere ? "here and on origin" : "here, and not yet on origin";
  return isThere ? "fetched from origin" : "neither here nor on origin, so it is made anew";
}
