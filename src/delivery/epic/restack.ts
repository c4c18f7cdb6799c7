import { storyIn } from "../../core/epic/states.ts";
import type { EpicView, Footing } from "../../core/epic/view.ts";
import { PawlError } from "../../core/errors.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Git } from "../../workspace/git.ts";
import { contains, headRef } from "../issue/branch.ts";

export type Restacked = { commit: string } | { conflicts: string[] };

const TRAILER = "Pawl-Squashed";

/**
 * After a squash or a rebase, a stacked branch holds its dependency's commits and the base holds copies of them.
 * This gives a merge of the base into the branch that knows them for the same, or nothing if there is no need.
 * A rebase would do too, but only with a forced push.
 */
export async function restack(
  { git, remote }: Connection,
  view: EpicView,
  branch: string,
  { base, merged }: Footing,
): Promise<Restacked | undefined> {
  const pulls = merged.map((dep) => storyIn(view, dep).pull).filter((pull) => pull?.state === "merged");
  if (pulls.length === 0) return undefined;
  const pullRefs = pulls.map((pull) => `refs/pull/${pull?.number}/head`);
  const tips = await remote.fetch(headRef(branch), headRef(base), ...pullRefs);
  const [ours, theirs] = [tips[headRef(branch)], tips[headRef(base)]];
  if (!ours || !theirs) return undefined;

  const copied: string[] = [];
  for (const head of pulls.flatMap((pull) => pull?.head ?? [])) {
    const fork = (await git.attempt(["merge-base", ours, head])).stdout.toString().trim();
    if (!fork || (await contains(git, theirs, fork))) continue;
    const isKnown = await git.text(["rev-list", "-1", "--merges", `--grep=^${TRAILER}: ${head}$`, ours, `^${theirs}`]);
    if (!isKnown) copied.push(head);
  }
  if (copied.length === 0) return undefined;

  const message = `Record what ${base} has taken in\n\n${copied.map((head) => `${TRAILER}: ${head}\n`).join("")}`;
  const joined = await commit(git, `${theirs}^{tree}`, [theirs, ...copied], message);
  const result = await mergeTrees(git, ours, joined);
  if ("conflicts" in result) return result;
  return { commit: await commit(git, result.tree, [ours, joined], `Merge ${base} into ${branch}\n`) };
}

/** The merged dependencies whose work a stacked story would lack, because the branch below it was made before them. */
export async function missingBelow(
  { git, remote }: Connection,
  view: EpicView,
  { base, merged }: Footing,
): Promise<number[]> {
  const tip = base === view.trunk ? undefined : (await remote.fetch(headRef(base)))[headRef(base)];
  const missing: number[] = [];
  for (const dep of merged) {
    const { state, head = "", mergeCommit = head } = storyIn(view, dep).pull ?? {};
    if (tip && state === "merged" && !(await contains(git, tip, head)) && !(await contains(git, tip, mergeCommit))) {
      missing.push(dep);
    }
  }
  return missing;
}

const commit = (git: Git, tree: string, parents: string[], input: string) =>
  git.text(["commit-tree", ...parents.flatMap((parent) => ["-p", parent]), tree], { input });

/** The paths at which a commit conflicts with the tip of a branch at origin. */
export async function conflictsWith({ git, remote }: Connection, head: string, base: string): Promise<string[]> {
  const tip = (await remote.fetch(headRef(base)))[headRef(base)];
  const result = tip ? await mergeTrees(git, head, tip) : undefined;
  return result && "conflicts" in result ? result.conflicts : [];
}

async function mergeTrees(git: Git, ours: string, theirs: string): Promise<{ tree: string } | { conflicts: string[] }> {
  const flags = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const { code, stdout, stderr } = await git.attempt(["merge-tree", ...flags, ours, theirs]);
  const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (tree) return code === 0 ? { tree } : { conflicts };
  throw new PawlError("waiting", `git cannot merge without a checkout: ${stderr}`, "That takes git 2.38 or later.");
}
