import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Ending } from "../../core/run/events.ts";
import type { Status } from "../../core/run/status.ts";
import { instanceId } from "../../forge/claims-holder.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { runPlan } from "../../runner/run-plan.ts";
import { statusAt } from "../../runner/start/current-state.ts";
import { planPathsOf } from "../../runner/start/plan-paths.ts";
import { followPointer } from "../../runner/start/plan-worktree.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import { secretMask } from "../../system/secrets.ts";
import { commitAt, findRepository, gitOf } from "../../workspace/repository.ts";
import { awaitApproval, featureOf } from "./approval.ts";
import { deliver, postSummary } from "./deliver.ts";
import type { IssueOptions, IssueOutcome } from "./options.ts";
import { BranchMoved, Publisher } from "./publisher.ts";
import { retryBlocked, takeReplies } from "./questions.ts";
import { type AtOrigin, reconcile } from "./reconcile.ts";
import { ignoreFolder, removeIssueState } from "./state-file.ts";
import { planPathFor, retryWhileForgeDown, type Stop, type Story, stop } from "./story.ts";
import { survey } from "./survey.ts";

/** What is known so far, for the outcome to tell however the work ends. */
type Progress = Omit<IssueOutcome, keyof Stop>;

/** Takes an issue to a pull request that has passed. Starting and resuming, on any machine, are the same path. */
export async function runIssue(options: IssueOptions): Promise<IssueOutcome> {
  const story = await openStory(options);
  const { planPaths } = story;
  const progress: Progress = { branch: options.branch ?? "" };
  // A run holds the working tree only while it runs, and the branch must stay put between runs too.
  const lock = await acquireLock(lockHolder(planPaths.lock) ? planPaths.lock : join(planPaths.lock, "issue"), {
    plan: planPaths.planPath,
  });
  try {
    let ending: Stop | undefined;
    for (let isFirst = true; !ending; isFirst = false) ending = await round(story, options, progress, isFirst);
    if (ending.verdict === "COMPLETED") removeIssueState(planPaths);
    return { ...progress, ...ending };
  } catch (error) {
    return { ...progress, ...cutShort(error, options) };
  } finally {
    lock.release();
  }
}

/** One run of the plan, and what comes of it. It gives no ending if the forge has given the plan more to do. */
async function round(
  story: Story,
  options: IssueOptions,
  progress: Progress,
  isFirst: boolean,
): Promise<Stop | undefined> {
  const { forge, planPaths } = story;
  const { issue, origin, pull, over } = await retryWhileForgeDown(story, () => survey(story, options));
  Object.assign(progress, { branch: origin.branch, pull });
  if (over) return over;
  const unapproved = await retryWhileForgeDown(story, () => awaitApproval(forge, issue));
  progress.awaitsApproval = unapproved !== undefined;
  if (unapproved) return stop("WAITING", unapproved);

  ignoreFolder(planPaths);
  await reconcile(story, origin, isFirst);
  const publisher = new Publisher(story, origin);
  await retryWhileForgeDown(story, () => takeReplies(story));
  if (isFirst && options.retry !== undefined) retryBlocked(planPaths, options.retry);

  const status =
    (await asVerified(story, origin)) ??
    (await runPlan({
      ...options,
      ...{ cwd: planPaths.root, env: story.env, signal: story.signal, skipBlockers: isFirst && options.skipBlockers },
      ...{ slug: planPaths.slug, branch: false, commit: "task", resume: `pawl issue ${story.number}` },
      feature: await retryWhileForgeDown(story, () => featureOf(forge, issue)),
      seat: instanceId(planPaths.repository),
      async afterEvent(entry) {
        await options.afterEvent?.(entry);
        await publisher.afterEvent(entry);
      },
    }));
  Object.assign(progress, { status, awaitsApproval: status.gate !== undefined });
  try {
    await retryWhileForgeDown(story, () => publisher.publish());
    story.signal.throwIfAborted();
    const ending = await (status.verdict === "COMPLETED"
      ? deliver(story, { issue, origin, publisher, status }, progress)
      : stopShort(story, status, issue.url));
    if (ending && !status.gate)
      await retryWhileForgeDown(story, () => postSummary(publisher, { ...status, ...ending }));
    return ending;
  } catch (error) {
    if (!(error instanceof BranchMoved)) throw error;
    const { verdict, reason = "", hints } = status;
    return verdict === "COMPLETED" || verdict === "BLOCKED" ? undefined : stop(verdict as Ending, reason, ...hints);
  }
}

/** A commit that has passed is not verified and reviewed again, in this clone or another. */
async function asVerified({ git, planPaths }: Story, { pushed, record }: AtOrigin): Promise<Status | undefined> {
  if (!pushed || pushed !== record?.facts.verified || pushed !== (await commitAt(git, "HEAD"))) return undefined;
  const status = statusAt(planPaths);
  return status.verdict === "COMPLETED" ? status : undefined;
}

/** A maintainer may have answered while other tasks ran. */
async function stopShort(story: Story, { verdict, reason = "", hints, gate }: Status, url: string) {
  const hasAsked = verdict === "BLOCKED" || gate !== undefined;
  if (hasAsked && (await retryWhileForgeDown(story, () => takeReplies(story)))) return undefined;
  return stop(verdict as Ending, reason, ...hints, ...(hasAsked ? [`A maintainer can reply at ${url}`] : []));
}

function cutShort(error: unknown, { signal, claim }: IssueOptions): Stop {
  if (signal?.aborted) return stop("INTERRUPTED", "Interrupted, with the state saved.");
  const cause = claim.signal.aborted ? claim.signal.reason : error;
  if (cause instanceof ForgeDown) return stop("INCOMPLETE", cause.message, ...cause.hints);
  if (!claim.signal.aborted) throw error;
  const reason = cause instanceof PawlError ? cause.message : "The claim is lost.";
  return stop("INCOMPLETE", reason, "Nothing more was pushed. The same command goes on from what the forge has.");
}

async function openStory(options: IssueOptions): Promise<Story> {
  const { issue: number, connection, claim, cwd = connection.repository.root, signal, onNote } = options;
  const { PAWL_FORGE_TOKEN } = connection.env;
  const env = { ...(options.env ?? connection.env), PAWL_FORGE_TOKEN, PAWL_ISSUE: String(number) };
  // An epic may have begun it in a worktree.
  const planPaths = followPointer(planPathsOf(await findRepository(cwd, withoutForgeToken(env)), planPathFor(number)));
  const { forge, remote, timing } = connection;
  const mask = secretMask(env);
  return {
    ...{ number, forge, remote, timing, claim, env, mask },
    planPaths,
    git: gitOf(planPaths.repository, withoutForgeToken(env)),
    signal: AbortSignal.any([claim.signal, ...(signal ? [signal] : [])]),
    note: (text) => onNote?.(mask(text)),
  };
}
