import { count } from "../../core/count.ts";
import { PawlError } from "../../core/errors.ts";
import type { Checkout, Origin } from "../../core/issue/view.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { updateRef } from "../../workspace/objects.ts";
import { branchOf, commitAt } from "../../workspace/repository.ts";
import { contains, enterBranch, followOrigin, headRef } from "../pull/branch.ts";
import type { DeliveryContext } from "../pull/context.ts";

/** Switches to the plan's branch, which is made at HEAD if it is new, and takes in what others pushed to it. */
export async function enterPlanBranch(context: DeliveryContext, origin: Origin): Promise<Checkout> {
  const { git, note } = context;
  const { branch, base, baseTip, pushed } = origin;
  const [head, here, local] = await Promise.all([commitAt(git, "HEAD"), branchOf(git), commitAt(git, headRef(branch))]);
  if (!head) throw new PawlError("usage", "--pr needs a commit to start from.", "Commit something first.");
  // As when the checks were red at the start, and a person went back to the base to mend them.
  if (local && !pushed && here === base && (await contains(git, head, local))) {
    await updateRef(git, headRef(branch), head, local);
  } else if (local && here !== branch) await assertSamePlan(context, branch);
  await enterBranch(context, branch, pushed ?? head);
  await followOrigin(context, origin, local, false);

  if (!pushed) {
    const ahead = Number(await git.text(["rev-list", "--count", `${baseTip}..HEAD`]));
    const holds = ahead > 0 ? ` It starts with ${count(ahead, "commit")} that origin's ${base} lacks.` : "";
    note(`The work goes on ${branch}, for a pull request into ${base}.${holds}`);
  }
  // The run itself unticks a task whose work is not in the files.
  return { head: await commitAt(git, "HEAD"), tasks: [], hasLostCommits: false, holdsUncommittedWork: false };
}

/** The branch has the plan as it was, and a verdict on that must not pass for one on what the user has written since. */
async function assertSamePlan({ git, planPaths: { planPath } }: DeliveryContext, branch: string): Promise<void> {
  const { code } = await git.attempt(["diff", "--quiet", `${headRef(branch)}...HEAD`, "--", `:(literal)${planPath}`]);
  if (code !== 1) return;
  throw new PawlError(
    "waiting",
    `${planPath} has changed here since its work began on ${branch}.`,
    `To go on there, with whatever you then merge into it: git switch ${shellWord(branch)}`,
    "If it is a new plan, give its file another name.",
  );
}
