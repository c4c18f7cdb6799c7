import type { Issue } from "../../core/forge.ts";
import type { Status } from "../../core/run/status.ts";
import { instanceId } from "../../forge/claim-holder.ts";
import { runPlan } from "../../runner/run-plan.ts";
import { statusAt } from "../../runner/start/current-state.ts";
import { retryWhileForgeDown } from "../pull/context.ts";
import { featureOf } from "./approval.ts";
import { forgetEjection } from "./ejection.ts";
import type { IssueContext } from "./issue-context.ts";
import type { IssueOptions } from "./options.ts";
import type { Publisher } from "./publisher.ts";
import { retryBlocked, takeReplies } from "./questions.ts";

interface PlanRun {
  issue: Issue;
  publisher: Publisher;
  /** What a person asked for with this command applies to the first run of the plan only. */
  isFirst: boolean;
  isVerified: boolean;
}

/** Runs the issue's plan, with the maintainers' replies as decisions, and publishes its progress as it goes. */
export async function runIssuePlan(
  context: IssueContext,
  options: IssueOptions,
  { issue, publisher, isFirst, isVerified }: PlanRun,
): Promise<Status> {
  const { tracker, planPaths, env, signal } = context;
  await retryWhileForgeDown(context, () => takeReplies(context));
  // An ejection that was answered some other way would otherwise grant a retry for a later block, after a crash.
  if (isFirst && options.retry !== undefined && !retryBlocked(planPaths, options.retry))
    await retryWhileForgeDown(context, () => forgetEjection(tracker, issue.key));
  const earlier = isVerified ? statusAt(planPaths) : undefined;
  if (earlier?.verdict === "COMPLETED") return earlier;

  return runPlan({
    ...options,
    ...{ cwd: planPaths.root, env, signal, skipBlockers: isFirst && options.skipBlockers },
    ...{ slug: planPaths.slug, branch: false, commit: "task", resume: `pawl issue ${issue.key}` },
    feature: await retryWhileForgeDown(context, () => featureOf(tracker, issue)),
    seat: instanceId(planPaths.repository),
    async afterEvent(entry) {
      await options.afterEvent?.(entry);
      await publisher.afterEvent(entry);
    },
  });
}
