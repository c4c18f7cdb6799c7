import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type IssueKey, KEY_PATTERN, keyOf } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { rememberPlan } from "../../runner/start/locate.ts";
import { planPathsOf } from "../../runner/start/plan-paths.ts";
import { followPointer, pointTo } from "../../runner/start/plan-worktree.ts";
import { readSettings } from "../../settings/read.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { updateRef } from "../../workspace/objects.ts";
import { branchOf, commitAt, gitOf, type Repository } from "../../workspace/repository.ts";
import { closeWorktree, keepWorktree, openWorktree } from "../../workspace/worktree-manager.ts";
import { findWorktree } from "../../workspace/worktrees.ts";
import { isBranchOf } from "../issue/branch-name.ts";
import { planPathFor } from "../issue/issue-plan.ts";
import { headRef } from "../pull/branch.ts";

const KEPT = "refs/pawl/worktrees/";

const pathOf = ({ worktrees }: Connection, story: IssueKey) => join(worktrees, `story-${story}`);

/** The stories that may have a worktree of pawl's own here. */
export const storiesHere = ({ worktrees }: Connection): IssueKey[] =>
  (existsSync(worktrees) ? readdirSync(worktrees) : [])
    .flatMap((name) => new RegExp(`^story-(${KEY_PATTERN})$`).exec(name)?.[1] ?? [])
    .map(keyOf);

/** The story's worktree in this clone: pawl's own, or one that maverick made. */
export function worktreeOf(connection: Connection, story: IssueKey): Repository | undefined {
  const { repository } = connection;
  const folder = join(repository.root, ".maverick", "worktrees");
  const mavericks = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.includes(`__${story}-`));
  const paths = [pathOf(connection, story), ...mavericks.map((name) => join(folder, name))];
  return paths.map((path) => findWorktree(repository, path)).find(Boolean);
}

/** Gives the worktree to resume in, or makes one from origin. The story's own code then enters its branch. */
export async function prepareWorktree(
  connection: Connection,
  story: IssueKey,
  { branch, base }: { branch?: string; base: string },
): Promise<string> {
  const { repository, remote, checkout } = connection;
  const home = planPathsOf(repository, planPathFor(story));
  const found = worktreeOf(connection, story);
  // The pointer is written last, so one of pawl's own that lacks it was cut short while it was being made.
  const isMavericks = found && !findWorktree(repository, pathOf(connection, story));
  if (found && (isMavericks || followPointer(home).root === found.root)) return found.root;
  const env = withoutForgeToken(connection.env);
  const refs = [branch ?? base, base].map(headRef);
  const tips = await remote.fetch(...refs);
  const start = refs.map((ref) => tips[ref]).find(Boolean) ?? "HEAD";
  const settings = readIfPresent(join(checkout, "pawl.yaml"));
  const made = await openWorktree(repository, env, {
    path: pathOf(connection, story),
    commit: start,
    reuse: true,
    ignored: { from: checkout, globs: readSettings(settings).worktree?.copy ?? [] },
    // Without the settings that were never pushed, the story would run with another agent and other checks.
    fill({ root }) {
      if (settings !== undefined && !existsSync(join(root, "pawl.yaml")))
        writeDurably(join(root, "pawl.yaml"), settings);
    },
  });
  rememberPlan(home);
  pointTo(home, planPathsOf(made, home.planPath));
  return made.root;
}

/** Keeps a worktree's files and commits on a ref, removes it with its local branch, and gives the ref, unless it must stay. */
export async function removeStoryWorktree(
  connection: Connection,
  story: IssueKey,
  worktree: Repository,
): Promise<string | undefined> {
  const env = withoutForgeToken(connection.env);
  const git = gitOf(worktree, env);
  const [head, branch] = await Promise.all([commitAt(git, "HEAD"), branchOf(git)]);
  const ref = await closeWorktree(connection.repository, env, worktree, () =>
    keepWorktree(worktree, env, KEPT, String(story)),
  );
  // Left behind, it would bring the abandoned commits back. A branch that a person switched to is not the story's.
  if (ref && head && branch && isBranchOf(story, branch)) await updateRef(connection.git, headRef(branch), null, head);
  return ref;
}
