import type { IssueKey } from "../../core/issue-key.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { planPathsOf } from "../../runner/start/plan-paths.ts";
import { followPointer } from "../../runner/start/plan-worktree.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { findRepository } from "../../workspace/repository.ts";
import { contextOf, type DeliveryContext } from "../pull/context.ts";
import { planPathFor } from "./issue-plan.ts";
import type { IssueOptions } from "./options.ts";

export interface IssueContext extends DeliveryContext {
  readonly key: IssueKey;
  readonly tracker: Tracker;
}

export async function openContext(options: IssueOptions): Promise<IssueContext> {
  const { issue: key, connection, cwd = connection.repository.root } = options;
  const env = { ...(options.env ?? connection.env), PAWL_ISSUE: String(key) };
  // An epic may have begun it in a worktree.
  const planPaths = followPointer(planPathsOf(await findRepository(cwd, withoutForgeToken(env)), planPathFor(key)));
  return { ...contextOf(planPaths, { ...options, env }), key, tracker: connection.tracker };
}
