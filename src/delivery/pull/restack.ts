import { PawlError } from "../../core/errors.ts";
import type { Origin, Round, StorySettings } from "../../core/issue/view.ts";
import type { Git } from "../../workspace/git.ts";
import { contains, headRef } from "./branch.ts";
import type { DeliveryContext } from "./context.ts";

const TRAILER = "Pawl-Squashed";

/**
 * After a squash or a rebase, a stacked branch holds its dependency's commits and the base holds copies of them.
 * This pushes a merge of the base into the branch that knows them for the same, if there is need of one.
 * A rebase would do too, but only with a forced push.
 */
export async function restack(
  context: DeliveryContext,
  { branch, pushed }: Origin,
  { base, merged }: StorySettings,
): Promise<Round["restack"]> {
  const { git, remote } = context;
  // A forge keeps the head of a deleted branch under one of these names.
  const pullRefs = merged.flatMap(({ number }) => [`refs/pull/${number}/head`, `refs/merge-requests/${number}/head`]);
  const tips = await remote.fetch(headRef(branch), headRef(base), ...pullRefs);
  const [ours, theirs] = [tips[headRef(branch)], tips[headRef(base)]];
  // A merge that was pushed may have had its reply lost.
  const unmerged = { isMoved: ours !== pushed, conflicts: [] };
  if (!ours || !theirs) return unmerged;

  const copied: string[] = [];
  for (const { head } of merged) {
    const fork = (await git.attempt(["merge-base", ours, head])).stdout.toString().trim();
    if (!fork || (await contains(git, theirs, fork))) continue;
    const isKnown = await git.text(["rev-list", "-1", "--merges", `--grep=^${TRAILER}: ${head}$`, ours, `^${theirs}`]);
    if (!isKnown) copied.push(head);
  }
  if (copied.length === 0) return unmerged;

  const message = `Record what ${base} has taken in\n\n${copied.map((head) => `${TRAILER}: ${head}\n`).join("")}`;
  const joined = await commit(git, `${theirs}^{tree}`, [theirs, ...copied], message);
  const conflicts = await pushMerge(context, { branch, base }, ours, joined);
  return { isMoved: unmerged.isMoved || conflicts.length === 0, conflicts };
}

/** A conflict leaves the branch as it is, for the next look at the pull request to find. */
export async function updateBranch(context: DeliveryContext, origin: Origin): Promise<void> {
  const refs = [headRef(origin.branch), headRef(origin.base)];
  const tips = await context.remote.fetch(...refs);
  const [ours, theirs] = refs.map((ref) => tips[ref]);
  if (ours && theirs && !(await contains(context.git, ours, theirs))) await pushMerge(context, origin, ours, theirs);
}

/** Gives the paths that conflict, and then pushes nothing. */
async function pushMerge(
  { git, claim, note }: DeliveryContext,
  { branch, base }: Origin,
  ours: string,
  theirs: string,
): Promise<string[]> {
  const { tree, conflicts, stderr } = await mergeTrees(git, ours, theirs);
  if (!tree)
    throw new PawlError("waiting", `git cannot merge without a checkout: ${stderr}`, "That takes git 2.38 or later.");
  if (conflicts.length > 0) return conflicts;
  const to = await commit(git, tree, [ours, theirs], `Merge ${base} into ${branch}\n`);
  const [why] = Object.values(await claim.push([{ ref: headRef(branch), to }]));
  if (why !== undefined) throw new PawlError("waiting", `origin refuses the merge of ${base} into ${branch}: ${why}`);
  note(`Merged ${base} into ${branch}.`);
  return [];
}

const commit = (git: Git, tree: string, parents: string[], input: string) =>
  git.text(["commit-tree", ...parents.flatMap((parent) => ["-p", parent]), tree], { input });

/** The paths at which a commit conflicts with the tip of a branch at origin. A git before 2.38 finds none. */
export async function conflictsWith({ git, remote }: DeliveryContext, head: string, base: string): Promise<string[]> {
  const tip = (await remote.fetch(headRef(base)))[headRef(base)];
  return tip ? (await mergeTrees(git, head, tip)).conflicts : [];
}

async function mergeTrees(git: Git, ours: string, theirs: string) {
  const flags = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const { code, stdout, stderr } = await git.attempt(["merge-tree", ...flags, ours, theirs]);
  const [tree, ...paths] = stdout.toString().split("\0").filter(Boolean);
  // Some conflicts of renamed folders have no path.
  return { tree, stderr, conflicts: tree && code !== 0 && paths.length === 0 ? ["a folder"] : paths };
}
