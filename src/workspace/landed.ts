import type { Git } from "./git.ts";

export async function isOnABranch(git: Git, commit: string): Promise<boolean> {
  const { stdout } = await git.attempt([
    "for-each-ref",
    "--count=1",
    "--contains",
    commit,
    "refs/heads",
    "refs/remotes",
  ]);
  return stdout.length > 0;
}

/** Whether merging it into HEAD would change nothing, which also holds after a squash or a rebase. */
export async function isMerged(git: Git, commit: string): Promise<boolean> {
  const { code, stdout } = await git.attempt(["merge-tree", "--write-tree", "HEAD", commit]);
  return code === 0 && stdout.toString().trim() === (await git.text(["rev-parse", "HEAD^{tree}"]));
}

/** For the snapshot of a worktree, whose parent is its HEAD. The settings in it may be pawl's copy. */
export async function holdsOnlyPushedWork(git: Git, snapshot: string): Promise<boolean> {
  const [head, ...earlier] = (await git.text(["rev-parse", `${snapshot}^@`])).split("\n");
  if (!head || earlier.length > 0 || !((await isOnABranch(git, head)) || (await isMerged(git, head)))) return false;
  return (await git.attempt(["diff-tree", "--quiet", "-r", head, snapshot, "--", ":!pawl.yaml"])).code === 0;
}
