import type { Status } from "../core/run/status.ts";
import { planReport } from "../report/document.ts";
import { toMarkdown } from "../report/markdown.ts";
import { filesByTask, type PullBase, pullChange } from "../report/read-changes.ts";
import { currentState } from "../runner/start/current-state.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import type { Git } from "../workspace/git.ts";

/** The report for the body of a pull request from HEAD to `base`, as Markdown. */
export async function pullReport(
  { planPaths, git }: { planPaths: PlanPaths; git: Git },
  status: Status,
  base: PullBase,
): Promise<string> {
  const { state } = currentState(planPaths);
  const [change, files] = await Promise.all([pullChange(git, state, base), filesByTask(git, state)]);
  const tasks = new Map([...files].map(([id, each]) => [id, { files: each }]));
  // A plan that its author keeps out of git is no work that the pull request lacks.
  const withheld = status.withheld.filter((path) => path !== status.plan);
  // A pull request has no need of a link to itself.
  return toMarkdown(planReport({ ...status, withheld, delivery: undefined }, { change, tasks }));
}
