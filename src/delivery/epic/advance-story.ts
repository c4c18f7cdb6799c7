import { named } from "../../core/epic/graph.ts";
import { blockersIn, NEEDS_HUMAN } from "../../core/epic/labels.ts";
import { storyIn, storySettings } from "../../core/epic/states.ts";
import type { EpicView, Start, StoryResult } from "../../core/epic/view.ts";
import { PawlError } from "../../core/errors.ts";
import { endingOf } from "../../core/issue/actions.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { type Claim, takeClaim } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { lastEjection } from "../issue/ejection.ts";
import type { IssueOutcome } from "../issue/options.ts";
import { contains, headRef } from "../pull/branch.ts";
import type { RunStory, StoryOptions } from "./options.ts";
import { prepareWorktree } from "./worktrees.ts";

export interface AdvanceOptions extends StoryOptions {
  runStory: RunStory;
  onNote(text: string): void;
}

/**
 * One run of a story: claims it, gives it a worktree, and runs it there as an issue, which may merge or eject it.
 * Gives nothing if another instance has the story, or if it no longer needs work.
 */
export async function advanceStory(
  connection: Connection,
  view: EpicView,
  start: Start,
  options: AdvanceOptions,
): Promise<StoryResult | undefined> {
  const { footing } = start;
  let claim: Claim | undefined;
  let reason = "abort";
  try {
    claim = await takeClaim(connection, start.story);
    if (claim.tookOverFrom) options.onNote(`Took over the claim of instance ${claim.tookOverFrom}, which is gone.`);
    const outcome = await runInWorktree(connection, view, start, { ...options, claim });
    claim.signal.throwIfAborted();
    if (!outcome) return undefined;
    const { verdict, hints, awaitsApproval, awaitsPull, isMerged } = outcome;
    if (verdict === "COMPLETED") reason = isMerged ? "merged" : "complete";
    if (verdict === "BLOCKED") reason = "ejected";
    return { footing, verdict, reason: reasonOf(outcome), hints, awaitsApproval, awaitsPull };
  } catch (error) {
    if (!(error instanceof PawlError) || error.kind === "usage" || error.kind === "fault") throw error;
    if (error.kind === "locked" && (!claim || claim.signal.aborted)) return void options.onNote(error.message);
    return {
      footing,
      ...endingOf(error instanceof ForgeDown ? "INCOMPLETE" : "WAITING", error.message, ...error.hints),
    };
  } finally {
    await claim?.release(reason);
  }
}

/** For a blocked plan, with the first line of its first blocker. */
function reasonOf({ verdict, reason, status }: IssueOutcome): string {
  const block = verdict === "BLOCKED" ? status?.tasks.find((task) => task.block)?.block : undefined;
  const why = block?.reason.split("\n", 1).join().slice(0, 300);
  return why ? `${reason} ${why}` : reason;
}

async function runInWorktree(
  connection: Connection,
  view: EpicView,
  start: Start,
  { runStory, ...options }: AdvanceOptions & { claim: Claim },
): Promise<IssueOutcome | undefined> {
  const { story, footing, maxCost, maxTokens } = start;
  const { base } = footing;
  const issue = await connection.tracker.issue(story);
  if (!issue?.isOpen || issue.labels.includes(NEEDS_HUMAN) || blockersIn(issue.labels).length > 0) return undefined;

  const { branch } = storyIn(view, story);
  const missing = branch ? [] : await missingFromBase(connection, view, start);
  if (missing.length > 0) {
    const reason = `It would be stacked on ${base}, which lacks the merged work of ${named(missing)}.`;
    return endingOf("WAITING", reason, `Merge ${base}, or merge ${view.trunk} into it.`);
  }
  return runStory({
    ...{ ...options, issue: story, connection, base, branch },
    story: storySettings(view, start),
    retry: await lastEjection(connection.tracker, story),
    cwd: await prepareWorktree(connection, story, { branch, base }),
    // A limit must be above zero. With nothing left, no call is made anyway.
    maxCost: maxCost === 0 ? Number.MIN_VALUE : maxCost,
    maxTokens: maxTokens === 0 ? 1 : maxTokens,
  });
}

/** The merged dependencies whose work a stacked story would lack, because the branch below it was made before them. */
async function missingFromBase({ git, remote }: Connection, view: EpicView, { footing }: Start): Promise<IssueKey[]> {
  const { base, merged } = footing;
  if (base === view.trunk || merged.length === 0) return [];
  const tip = (await remote.fetch(headRef(base)))[headRef(base)];
  const missing: IssueKey[] = [];
  for (const dep of merged) {
    const { state, head = "", mergeCommit = head } = storyIn(view, dep).pull ?? {};
    if (tip && state === "merged" && !(await contains(git, tip, head)) && !(await contains(git, tip, mergeCommit))) {
      missing.push(dep);
    }
  }
  return missing;
}
