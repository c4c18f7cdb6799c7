import { PawlError } from "../core/errors.ts";
import type { Git } from "./git.ts";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop"];

/** The commit at which `head` left `base`, or by default the default branch. */
export async function forkPoint(
  git: Git,
  base: string | undefined,
  head = "HEAD",
): Promise<{ commit: string; tree: string; name: string }> {
  const lookUp = async (...args: string[]) => {
    const { code, stdout } = await git.attempt(args);
    return code === 0 ? stdout.toString().trim() : undefined;
  };
  const idOf = (name: string) => lookUp("rev-parse", "--verify", "--quiet", "--end-of-options", name);
  for (const name of base === undefined ? DEFAULT_BRANCHES : [base]) {
    const tip = await idOf(`${name}^{commit}`);
    // A shallow clone may have both commits, and not the history that joins them.
    const commit = tip && ((await lookUp("merge-base", "--end-of-options", tip, head)) ?? (base && tip));
    if (commit) return { commit, tree: (await idOf(`${commit}^{tree}`)) ?? "", name };
  }
  const problem =
    base === undefined
      ? "pawl cannot find where this branch left the default branch."
      : `git knows no commit called "${base}".`;
  throw new PawlError(
    "usage",
    problem,
    "Name a branch or a commit, as in: pawl prove HEAD~1",
    "In a shallow clone, fetch the history first: git fetch --unshallow",
  );
}
