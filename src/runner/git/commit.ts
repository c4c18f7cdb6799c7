import { relative } from "node:path";
import { diagnose } from "../../checks/diagnose.ts";
import { listOf } from "../../core/caveats.ts";
import { refusalFix } from "../../core/commit-subject.ts";
import { PawlError } from "../../core/errors.ts";
import { NO_WORK } from "../../core/run/byproducts.ts";
import { commitMessages, pathsToCommit } from "../../core/run/commits.ts";
import type { CommitOutcome } from "../../core/run/events.ts";
import { nextTask } from "../../core/run/schedule.ts";
import type { State } from "../../core/run/state.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { within } from "../../workspace/paths.ts";
import { gitOf } from "../../workspace/repository.ts";
import type { CommitResult } from "../../workspace/workspace.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { takeFormattedPlan } from "../files/formatted-plan.ts";
import { withNotesHidden } from "../files/hide-notes.ts";
import { worktreeOf } from "../start/plan-worktree.ts";
import { capture, note, pathsBetween, sortChanges } from "./capture-changes.ts";
import { commitStyleOf } from "./commit-style.ts";
import { hasSwitchedBranch } from "./persons-move.ts";

export const commit: Effect<"commit-started"> = async (context, intent) => {
  const { tree: checked, position: was } = context.recorded();
  if (was && (await hasSwitchedBranch(context)))
    return { type: "commit-ended", intent: intent.seq, landing: { end: "interrupted" }, position: was, tree: checked };
  const landing = await withNotesHidden(context.planPaths, () => makeCommit(context, intent)).catch(explainRefusal);
  const isPlanFormatted = takeFormattedPlan(context);
  context.managed.reclaim(intent.seq);
  const [tree, position] = await Promise.all([capture(context, "check"), context.workspace.position()]);
  if (!nextTask(context.state))
    note(context, await context.workspace.unseenWrites(worktreeOf(context.planPaths) !== undefined));
  const sorted = await sortChanges(context, tree, NO_WORK);
  if (isPlanFormatted) sorted.edited = [...(sorted.edited ?? []), context.planPaths.planPath];
  return { type: "commit-ended", intent: intent.seq, landing, position, tree, ...sorted };
};

/** What became of a commit that was open at a crash. */
export async function findCommitOutcome(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace } = context;
  const found = state.files.position && (await workspace.findCommit(idOf(state, intent), state.files.position));
  if (!found) return { end: "interrupted" };
  const wanted = (await workspace.has(state.files.since.commit)) ? await pathsFor(context) : NOTHING;
  const subject = await gitOf(context.repository, context.env).text([
    "log",
    "-1",
    "--no-show-signature",
    "--format=%s",
    found,
  ]);
  return { end: "committed", commit: found, subject, ...(await notCommitted(context, wanted)) };
}

async function makeCommit(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace, planPaths, settings, signal, mask } = context;
  const wanted = await pathsFor(context);
  const { paths } = wanted;
  if (paths.length === 0) return { end: "empty", ...(await notCommitted(context, wanted)) };
  const log = planPaths.log(intent.seq, "commit.log");
  const timeoutMs = limitsOf(settings).check;
  const style = await commitStyleOf(context);
  let result: CommitResult = { end: "interrupted" };
  let subject = "";
  for (const message of commitMessages(state, intent.tasks, style, context.env.PAWL_ISSUE)) {
    subject = message.subject;
    result = await workspace.commit({
      intent: idOf(state, intent),
      ...message,
      paths,
      tree: state.files.tree,
      log,
      timeoutMs,
      signal,
    });
    if (result.end !== "impossible" || !result.isMessageRefused) break;
  }
  switch (result.end) {
    case "committed":
      noteUsersFiles(context, result.commit, result.added);
      return { end: "committed", commit: result.commit, subject, ...(await notCommitted(context, wanted)) };
    case "rejected":
      return { end: "rejected", diagnosis: diagnose(result.output, { root: planPaths.root, mask }) };
    case "impossible":
      return {
        end: "impossible",
        error: mask(result.output).slice(-2000),
        fix: result.isMessageRefused ? refusalFix(subject) : result.fix,
      };
    default:
      return result.end === "empty"
        ? { end: "empty", ...(await notCommitted(context, wanted)) }
        : { end: "interrupted" };
  }
}

/** As with a hook that runs `git add -A`. */
function noteUsersFiles(context: RunContext, commit: string, added: string[] = []): void {
  const theirs = new Set(context.state.files.userPaths);
  const paths = added.filter((path) => theirs.has(path));
  const text = `A commit hook added your uncommitted ${listOf(paths)} to ${commit.slice(0, 7)}. Look at that commit before you push.`;
  if (paths.length > 0) note(context, [{ kind: "git", text }]);
}

type Wanted = ReturnType<typeof pathsToCommit>;
const NOTHING: Wanted = { paths: [], withheld: [], leftOut: [] };

/** The plan may well be ignored, or lie outside the repository. */
async function notCommitted({ workspace, planPaths }: RunContext, { paths, withheld, leftOut }: Wanted) {
  const plans = [planPaths.planPath, relative(planPaths.root, planPaths.plan)];
  const all = [...leftOut, ...(await workspace.leftOut(paths.filter((path) => !plans.includes(path))))];
  return { withheld, leftOut: all.length > 0 ? all : undefined };
}

/** Such as a file that `core.safecrlf` or a filter will not take. */
function explainRefusal(error: unknown): CommitOutcome {
  if (!(error instanceof PawlError) || error.kind !== "waiting") throw error;
  return { end: "impossible", error: error.message, fix: error.hints.join(" ") };
}

async function pathsFor(context: RunContext): Promise<Wanted> {
  const { state, workspace } = context;
  const { since, tree, userPaths } = state.files;
  const { planPath, root, plan } = context.planPaths;
  // No snapshot holds the plan. The workspace leaves it out if it has no change, but one that is withheld is reported.
  const mayHaveChanged = !userPaths.includes(planPath) || (await workspace.uncommitted()).includes(planPath);
  // An older snapshot may hold a file that has since become pawl's own.
  const isOwn = within(state.files.own);
  return pathsToCommit(state, [
    ...(await pathsBetween(context, since.commit, tree)).filter((path) => !isOwn(path)),
    ...(mayHaveChanged ? [planPath, relative(root, plan)] : []),
  ]);
}

const idOf = ({ files }: State, { seq }: Open<"commit-started">) => `${seq}-${files.tree.slice(0, 12)}`;
