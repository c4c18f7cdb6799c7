import { PawlError } from "../../core/errors.ts";
import type { Origin } from "../../core/issue/view.ts";
import type { RefUpdate } from "../../forge/remote.ts";
import { commitAt } from "../../workspace/repository.ts";
import { contains, headRef } from "./branch.ts";
import type { DeliveryContext } from "./context.ts";
import { runPrePush } from "./pre-push.ts";

/** Someone else has pushed to the branch. */
export class BranchMoved extends PawlError {
  constructor(branch: string) {
    super("waiting", `${branch} has new commits on origin. They are merged in when this run ends.`);
  }
}

/** The tip of the branch here. Nothing, for a branch that origin lacks and that adds no commit to its base. */
export async function headToPush({ git }: DeliveryContext, origin: Origin): Promise<string | undefined> {
  const { branch, baseTip = "", pushed } = origin;
  const tip = await commitAt(git, headRef(branch));
  if (!tip)
    throw new PawlError("waiting", `The branch ${branch} is gone from this clone.`, "Run the same command again.");
  return pushed || !(await contains(git, baseTip, tip)) ? tip : undefined;
}

/** Moves origin's branch forward to `head`. It and `alongWith` land together or not at all. */
export async function pushBranch(
  context: DeliveryContext,
  origin: Origin,
  head: string | undefined,
  ...alongWith: RefUpdate[]
): Promise<void> {
  const { branch, pushed } = origin;
  const updates: RefUpdate[] = head && head !== pushed ? [{ ref: headRef(branch), to: head }] : [];
  if (updates.length + alongWith.length === 0) return;
  if (updates[0]) await runPrePush(context, updates[0], pushed);
  const refusals = await context.claim.push([...updates, ...alongWith]);
  if (/\((fetch first|non-fast-forward)\)/.test(refusals[headRef(branch)] ?? "")) throw new BranchMoved(branch);
  const [refused] = Object.entries(refusals);
  if (refused) throw new PawlError("waiting", `origin refuses ${refused.join(": ")}`, "Let pawl's account push to it.");
  origin.pushed = head;
}
