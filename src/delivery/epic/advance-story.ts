import { named } from "../../core/epic/graph.ts";
import { blockersIn, NEEDS_HUMAN } from "../../core/epic/labels.ts";
import { storyIn } from "../../core/epic/states.ts";
import type { EpicEnding, EpicView, Start, Turn } from "../../core/epic/view.ts";
import { PawlError } from "../../core/errors.ts";
import { type Claim, takeClaim } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown, type Pull } from "../../forge/forge.ts";
import { sleepUntil } from "../../system/sleep.ts";
import { headRef } from "../issue/branch.ts";
import type { IssueOutcome } from "../issue/options.ts";
import { eject, lastEjection } from "./blocks.ts";
import type { RunStory } from "./meter.ts";
import type { StoryOptions } from "./options.ts";
import { conflictsWith, missingBelow, restack } from "./restack.ts";
import { prepareWorktree } from "./worktrees.ts";

export interface TurnOptions extends StoryOptions {
  runStory: RunStory;
  onNote(text: string): void;
}

interface Job extends Start {
  connection: Connection;
  view: EpicView;
  claim: Claim;
  options: TurnOptions;
}

/** How often one turn verifies a head that moves under it. */
const MAX_PASSES = 3;
/** Each merge of another story makes the forge judge this one anew, so a busy forge can put it off for minutes. */
const MERGE_PATIENCE_MS = 10 * 60_000;

/**
 * One turn at a story: claim it, bring its worktree and its pull request in line, run it, and merge or eject it.
 * Gives nothing if the story proved not to be ours, or no longer to need work.
 */
export async function advanceStory(
  connection: Connection,
  view: EpicView,
  start: Start,
  options: TurnOptions,
): Promise<Turn | undefined> {
  const { footing } = start;
  let claim: Claim | undefined;
  let ending: Passed | undefined;
  try {
    claim = await takeClaim(connection, start.story);
    if (claim.tookOverFrom) options.onNote(`Took over the claim of instance ${claim.tookOverFrom}, which is gone.`);
    ending = await work({ ...start, connection, view, claim, options });
    claim.signal.throwIfAborted();
    if (ending?.verdict === "BLOCKED") {
      await claim.renew();
      await eject(connection.forge, start.story);
    }
    return ending && turnOf(footing, ending);
  } catch (error) {
    ending = undefined;
    if (!(error instanceof PawlError) || error.kind === "usage" || error.kind === "fault") throw error;
    if (error.kind === "locked" && (!claim || claim.signal.aborted)) return void options.onNote(error.message);
    const verdict = error instanceof ForgeDown ? "INCOMPLETE" : "WAITING";
    return { footing, verdict, reason: error.message, hints: [...error.hints] };
  } finally {
    await claim?.release(releaseReason(ending));
  }
}

type Passed = EpicEnding & Pick<IssueOutcome, "status" | "awaitsApproval"> & { isMerged?: boolean };

function turnOf(footing: Turn["footing"], { verdict, reason, hints, status, awaitsApproval }: Passed): Turn {
  const block = verdict === "BLOCKED" ? status?.tasks.find((task) => task.block)?.block : undefined;
  const why = block?.reason.split("\n", 1).join().slice(0, 300);
  return { footing, verdict, reason: why ? `${reason} ${why}` : reason, hints, awaitsApproval };
}

function releaseReason(ending: Passed | undefined): string {
  if (ending?.verdict === "COMPLETED") return ending.isMerged ? "merged" : "complete";
  return ending?.verdict === "BLOCKED" ? "ejected" : "abort";
}

async function work(job: Job): Promise<Passed | undefined> {
  const { connection, view, story, footing, claim } = job;
  const { runStory, ...options } = job.options;
  const { forge } = connection;
  const issue = await forge.issue(story);
  if (!issue?.isOpen || issue.labels.includes(NEEDS_HUMAN) || blockersIn(issue.labels).length > 0) return undefined;

  let { branch, pull: known, verified } = storyIn(view, story);
  const missing = branch ? [] : await missingBelow(connection, view, footing);
  if (missing.length > 0) {
    const reason = `It would be stacked on ${footing.base}, which lacks the merged work of ${named(missing)}.`;
    return { verdict: "WAITING", reason, hints: [`Merge ${footing.base}, or merge ${view.trunk} into it.`] };
  }
  let pull = known && (await forge.pull(known.number));
  if (pull?.labels.includes(NEEDS_HUMAN)) await forge.removeLabel(pull.number, NEEDS_HUMAN);
  const retry = await lastEjection(forge, story);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    if (pull?.state === "open") {
      await retarget(job, pull);
      const caughtUp = verified === pull.head && (await catchUp(job, pull.branch));
      if (typeof caughtUp === "object") return caughtUp;
    }
    const cwd = await prepareWorktree(connection, story, { branch, base: footing.base });
    const outcome = await runStory({
      ...options,
      issue: story,
      connection,
      claim,
      cwd,
      base: footing.base,
      branch,
      retry,
      // A limit must be above zero. With nothing left, the first call is cut off anyway.
      maxCost: job.maxCost === 0 ? Number.MIN_VALUE : job.maxCost,
    });
    ({ branch, pull, verified } = outcome);
    if (outcome.verdict !== "COMPLETED" || pull?.state !== "open" || !verified) return outcome;

    const caughtUp = await catchUp(job, branch);
    if (typeof caughtUp === "object") return caughtUp;
    const ending = caughtUp ? undefined : job.merge ? await merge(job, pull, verified) : outcome;
    if (ending) return ending;
    verified = undefined;
  }
  return { verdict: "INCOMPLETE", reason: `${branch} keeps moving while pawl verifies it.`, hints: [] };
}

/** A base that is neither the default branch nor a story's was a person's choice. */
async function retarget({ connection, view, footing, options }: Job, pull: Pull): Promise<void> {
  const isOurs = pull.base === view.trunk || Object.values(view.stories).some(({ branch }) => branch === pull.base);
  if (pull.base === footing.base || !isOurs) return;
  await connection.forge.retarget(pull.number, footing.base);
  options.onNote(`Retargeted its pull request from ${pull.base} to ${footing.base}.`);
}

/** Whether the branch had to take in its base, or the ending if it cannot. */
async function catchUp(job: Job, branch: string): Promise<boolean | EpicEnding> {
  const { connection, view, footing, claim, options } = job;
  const result = await restack(connection, view, branch, footing);
  if (!result) return false;
  if ("conflicts" in result) return conflict(branch, footing.base, result.conflicts);
  const [why] = Object.values(await claim.push([{ ref: headRef(branch), to: result.commit }]));
  if (why !== undefined)
    throw new PawlError("waiting", `origin refuses the merge of ${footing.base} into ${branch}: ${why}`);
  options.onNote(`Merged ${footing.base} into ${branch}.`);
  return true;
}

/** Gives nothing if the head has moved since it was verified. */
async function merge(job: Job, { number }: Pull, verified: string): Promise<Passed | undefined> {
  const { connection, view, claim, options } = job;
  const { forge, timing } = connection;
  const signal = AbortSignal.any([claim.signal, ...(options.signal ? [options.signal] : [])]);
  const giveUpAt = Date.now() + MERGE_PATIENCE_MS;
  for (let tries = 0; !signal.aborted; tries++) {
    const { base, branch, url } = await forge.pull(number);
    const hints = [`Review and merge it: ${url}`];
    if (base !== view.trunk) return { verdict: "WAITING", reason: `Its pull request aims at ${base}.`, hints };
    await claim.renew();
    const result = await forge.merge(number, verified);
    if (result.end === "moved") return undefined;
    if (result.end === "merged") return { verdict: "COMPLETED", reason: "Merged.", hints: [], isMerged: true };

    const conflicts = await conflictsWith(connection, verified, base);
    if (conflicts.length > 0) return conflict(branch, base, conflicts);
    if (result.end === "refused" || Date.now() > giveUpAt) {
      return { verdict: "WAITING", reason: `The forge refuses to merge its pull request: ${result.why}`, hints };
    }
    await sleepUntil(Date.now() + Math.min(500 * 2 ** tries, timing.poll), signal, () => false);
  }
  return { verdict: "INTERRUPTED", reason: "Interrupted before its pull request was merged.", hints: [] };
}

const conflict = (branch: string, base: string, paths: string[]): EpicEnding => ({
  verdict: "BLOCKED",
  reason: `${branch} conflicts with ${base} in ${paths.slice(0, 10).join(", ")}.`,
  hints: [],
});
