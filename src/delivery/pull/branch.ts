import { PawlError } from "../../core/errors.ts";
import { goalOf, moveToGoal } from "../../core/issue/reconcile.ts";
import type { Origin } from "../../core/issue/view.ts";
import { DURABLE, type Git, gitIn } from "../../workspace/git.ts";
import { updateRef } from "../../workspace/objects.ts";
import { commitAt, switchBranch } from "../../workspace/repository.ts";
import { type DeliveryContext, withHooks } from "./context.ts";

export const headRef = (branch: string): string => `refs/heads/${branch}`;

/** False too if the commit is not in this clone. */
export const contains = async (git: Git, tip: string, commit: string): Promise<boolean> =>
  tip === commit || (await git.attempt(["merge-base", "--is-ancestor", commit, tip])).code === 0;

/** Gives the tip of the base. */
export function assertBase({ base, baseTip }: Origin): string {
  if (baseTip) return baseTip;
  throw new PawlError("usage", `origin has no branch ${base}.`, "Push it, or name another with --base.");
}

/** Switches to the branch, which is made at `start` if it is not here. */
export async function enterBranch(context: DeliveryContext, branch: string, start: string): Promise<void> {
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

/** Takes in what origin has of the present branch. `local` is its tip here, if it was here before this round. */
export async function followOrigin(
  context: DeliveryContext,
  origin: Origin,
  local: string | null,
  isOvertaken: boolean,
): Promise<void> {
  const { git } = context;
  const goal = goalOf(origin, isOvertaken);
  if (!local || !goal || local === goal) return;
  const [isBehind, isAhead] = await Promise.all([contains(git, goal, local), contains(git, local, goal)]);
  const move = moveToGoal({ isOvertaken, isLastPushed: local === origin.record?.facts.head, isBehind, isAhead });
  if (move === "reset") await resetTo(context, local, goal);
  if (move === "merge") await mergeIn(context, origin.branch);
}

/** Moves the present branch to origin's tip. A ref keeps the commits that this leaves behind. */
async function resetTo(context: DeliveryContext, local: string, pushed: string): Promise<void> {
  const { git, planPaths, note } = context;
  if (!(await contains(git, pushed, local))) {
    const ref = `refs/pawl/superseded/${planPaths.slug}/${local.slice(0, 12)}`;
    await updateRef(git, ref, local);
    note(`Commits that origin's branch does not have are kept on ${ref}`);
  }
  await runAsUser(context, ["reset", "--keep", pushed], "Commit or stash the changes that git names");
}

/** Someone pushed while pawl was committing. Both stay. */
async function mergeIn(context: DeliveryContext, branch: string): Promise<void> {
  const theirs = `origin/${branch}`;
  await runAsUser(context, ["merge", "--no-edit", "--ff", theirs], `Merge ${theirs} yourself`).catch(async (error) => {
    await context.git.attempt(["merge", "--abort"]);
    throw error;
  });
}

/** Runs git with the user's own settings and hooks. A failure is theirs to mend, by `fix`. */
export async function runAsUser(context: DeliveryContext, args: string[], fix: string): Promise<void> {
  const { code, stdout, stderr } = await withHooks(context, (env, hooks) =>
    gitIn(context.planPaths.root, env, { ...DURABLE, ...hooks }).attempt(args),
  );
  if (code === 0) return;
  const said = `${stdout}${stderr}`.trim();
  throw new PawlError("waiting", `git ${args[0]} failed: ${said}`, `${fix}, then run the same command.`);
}
