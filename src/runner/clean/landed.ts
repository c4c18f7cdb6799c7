import type { Git } from "../../workspace/git.ts";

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
