import { PawlError } from "../../core/errors.ts";
import { DURABLE, type Git, gitIn } from "../../workspace/git.ts";
import { updateRef } from "../../workspace/objects.ts";
import { commitAt, switchBranch } from "../../workspace/repository.ts";
import { type IssueContext, withHooks } from "./context.ts";

export const headRef = (branch: string): string => `refs/heads/${branch}`;

/** False too if the commit is not in this clone. */
export const contains = async (git: Git, tip: string, commit: string): Promise<boolean> =>
  tip === commit || (await git.attempt(["merge-base", "--is-ancestor", commit, tip])).code === 0;

/** Switches to the branch, which is made at `start` if it is not here. */
export async function enterBranch(context: IssueContext, branch: string, start: string): Promise<void> {
  const { git, planPaths } = context;
  const tip = await commitAt(git, headRef(branch));
  const hasSettings = async (commit: string) => (await commitAt(git, `${commit}:pawl.yaml`)) !== null;
  if ((await hasSettings("HEAD")) && !(await hasSettings(tip ?? start))) {
    const fix = `Push it, and merge it into ${branch} if that exists.`;
    throw new PawlError("waiting", `pawl.yaml is committed here, but the branch ${branch} would not have it.`, fix);
  }
  if (!tip) await updateRef(git, headRef(branch), start, null);
  await withHooks(context, (env, hooks) => switchBranch(planPaths.repository, env, branch, hooks));
}

/** Moves the present branch to origin's tip. A ref keeps the commits that this leaves behind. */
export async function resetTo(context: IssueContext, local: string, pushed: string): Promise<void> {
  const { git, planPaths, note } = context;
  if (!(await contains(git, pushed, local))) {
    const ref = `refs/pawl/superseded/${planPaths.slug}/${local.slice(0, 12)}`;
    await updateRef(git, ref, local);
    note(`Commits that origin's branch does not have are kept on ${ref}`);
  }
  await runAsUser(context, ["reset", "--keep", pushed], "Commit or stash the changes that git names");
}

/** Someone pushed while pawl was committing. Both stay. */
export async function mergeIn(context: IssueContext, branch: string): Promise<void> {
  const theirs = `origin/${branch}`;
  await runAsUser(context, ["merge", "--no-edit", "--ff", theirs], `Merge ${theirs} yourself`).catch(async (error) => {
    await context.git.attempt(["merge", "--abort"]);
    throw error;
  });
}

/** Runs git with the user's own settings and hooks. A failure is theirs to mend, by `fix`. */
export async function runAsUser(context: IssueContext, args: string[], fix: string): Promise<void> {
  const { code, stdout, stderr } = await withHooks(context, (env, hooks) =>
    gitIn(context.planPaths.root, env, { ...DURABLE, ...hooks }).attempt(args),
  );
  if (code === 0) return;
  const said = `${stdout}${stderr}`.trim();
  throw new PawlError("waiting", `git ${args[0]} failed: ${said}`, `${fix}, then run the same command.`);
}
