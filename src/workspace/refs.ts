import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import type { Git } from "./git.ts";
import { findObject, PAWL, updateRef, writeCommit } from "./objects.ts";
import { hasTree } from "./read-only.ts";
import { spare } from "./spare-refs.ts";
import type { Store } from "./store.ts";

/** Snapshots are made even where git has no identity. */
export const AUTHOR = {
  GIT_AUTHOR_NAME: PAWL.name,
  GIT_AUTHOR_EMAIL: PAWL.email,
  GIT_COMMITTER_NAME: PAWL.name,
  GIT_COMMITTER_EMAIL: PAWL.email,
};
const FORBIDDEN_IN_REFS = /[^!-~\u0080-\uffff]|[~^:?*[\\%]|@(?=\{)|(?<=^|[./])\.|\.(?=$|\/|lock(?:$|\/))/g;

/** Slugs and task ids are free text. What git forbids in a ref is percent-encoded. */
export const refName = (name: string): string =>
  name.replace(FORBIDDEN_IN_REFS, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** Adds a commit to the ref. Its parents are what the ref held, and the `commits` that are to be kept with it. */
export async function keep(store: Store, name: string, tree: Tree, commits: string[] = []): Promise<string> {
  const { git, refPrefix, known } = store;
  const ref = refPrefix + refName(name);
  // Linked worktrees share refs, so another run may get there first.
  for (let last = known.tips.get(ref); ; last = undefined) {
    const tip = last && last.tree !== tree ? last : await tipOf(git, ref);
    if (tip?.tree === tree && commits.length === 0) return ref;
    if (!(await holdsTree(store, tree))) throw new PawlError("fault", `git has no tree ${tree}.`);
    try {
      const commit = await writeCommit(git, tree, [...new Set(tip ? [tip.commit, ...commits] : commits)], `${ref}\n`);
      await updateRef(git, ref, commit, tip?.commit ?? null);
      known.tips.set(ref, { commit, tree });
      known.kept.add(tree);
      await spare(store, ref, commit, tree);
      return ref;
    } catch (error) {
      if ((await tipOf(git, ref))?.commit === tip?.commit) throw error;
    }
  }
}

/** git need not be asked about a tree that a ref has held all along. */
export const holdsTree = async ({ git, known }: Store, tree: Tree): Promise<boolean> =>
  known.kept.has(tree) || hasTree(git, tree);

async function tipOf(git: Git, ref: string): Promise<{ commit: string; tree: Tree } | undefined> {
  const commit = (await findObject(git, ref))?.id;
  const tree = commit && (await findObject(git, `${commit}^{tree}`))?.id;
  return commit && tree ? { commit, tree } : undefined;
}
