import { diagnose } from "../../checks/diagnose.ts";
import { refusalFix } from "../../core/commit-subject.ts";
import { NO_WORK } from "../../core/run/byproducts.ts";
import { commitMessages, pathsToCommit } from "../../core/run/commits.ts";
import type { CommitOutcome } from "../../core/run/events.ts";
import type { State } from "../../core/run/state.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { gitOf } from "../../workspace/repository.ts";
import type { CommitResult } from "../../workspace/workspace.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { byproductsAfter, capture, pathsBetween } from "./capture-changes.ts";
import { readCommitStyle } from "./commit-style.ts";

export const commit: Effect<"commit-started"> = async (context, intent) => {
  const landing = await makeCommit(context, intent);
  context.managed.reclaim(intent.seq);
  const [tree, position] = await Promise.all([capture(context), context.workspace.position()]);
  const byproducts = await byproductsAfter(context, tree, NO_WORK);
  return { type: "commit-ended", intent: intent.seq, landing, position, tree, byproducts };
};

/** What became of a commit that was open at a crash. */
export async function findCommitOutcome(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace } = context;
  const found = state.files.position && (await workspace.findCommit(idOf(state, intent), state.files.position));
  if (!found) return { end: "interrupted" };
  const withheld = (await workspace.has(state.files.since.commit)) ? (await pathsFor(context)).withheld : [];
  const subject = await gitOf(context.repository, context.env).text([
    "log",
    "-1",
    "--no-show-signature",
    "--format=%s",
    found,
  ]);
  return { end: "committed", commit: found, subject, withheld };
}

async function makeCommit(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace, planPaths, settings, signal, mask } = context;
  const { paths, withheld } = await pathsFor(context);
  if (paths.length === 0) return { end: "empty", withheld };
  const log = planPaths.log(intent.seq, "commit.log");
  const timeoutMs = limitsOf(settings).check;
  const style = await readCommitStyle(gitOf(context.repository, context.env), settings.commitMessage);
  let result: CommitResult = { end: "interrupted" };
  let subject = "";
  for (const message of commitMessages(state, intent.tasks, style, context.env.PAWL_ISSUE)) {
    subject = message.subject;
    result = await workspace.commit({ intent: idOf(state, intent), ...message, paths, log, timeoutMs, signal });
    if (result.end !== "impossible" || !result.isMessageRefused) break;
  }
  switch (result.end) {
    case "committed":
      return { ...result, subject, withheld };
    case "rejected":
      return { end: "rejected", diagnosis: diagnose(result.output, { root: planPaths.root, mask }) };
    case "impossible":
      return {
        end: "impossible",
        error: mask(result.output).slice(-2000),
        fix: result.isMessageRefused ? refusalFix(subject) : result.fix,
      };
    default:
      return result.end === "empty" ? { end: "empty", withheld } : { end: "interrupted" };
  }
}

async function pathsFor(context: RunContext): Promise<{ paths: string[]; withheld: string[] }> {
  const { state, workspace } = context;
  const { since, tree, userPaths } = state.files;
  const { planPath } = context.planPaths;
  // No snapshot holds the plan. The workspace leaves it out if it has no change, but one that is withheld is reported.
  const mayHaveChanged = !userPaths.includes(planPath) || (await workspace.uncommitted()).includes(planPath);
  return pathsToCommit(state, [
    ...(await pathsBetween(context, since.commit, tree)),
    ...(mayHaveChanged ? [planPath] : []),
  ]);
}

const idOf = ({ files }: State, { seq }: Open<"commit-started">) => `${seq}-${files.tree.slice(0, 12)}`;
