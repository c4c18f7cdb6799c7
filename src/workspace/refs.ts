import type { Tree } from "../core/changes.ts";
import { commitAt } from "./repository.ts";
import type { Store } from "./store.ts";

/** Snapshots are made even where git has no identity. */
export const AUTHOR = {
  GIT_AUTHOR_NAME: "pawl",
  GIT_AUTHOR_EMAIL: "pawl@localhost",
  GIT_COMMITTER_NAME: "pawl",
  GIT_COMMITTER_EMAIL: "pawl@localhost",
};
const FORBIDDEN_IN_REFS = /[^!-~\u0080-\uffff]|[~^:?*[\\%]|@(?=\{)|(?<=^|[./])\.|\.(?=$|\/|lock(?:$|\/))/g;

/** Slugs and task ids are free text. What git forbids in a ref is percent-encoded. */
export const refName = (name: string): string =>
  name.replace(FORBIDDEN_IN_REFS, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** Adds a commit to the ref. Its parents are what the ref held, and the `commits` that are to be kept with it. */
export async function keep(store: Store, name: string, tree: Tree, commits: string[] = []): Promise<string> {
  const { git, refPrefix } = store;
  const ref = refPrefix + refName(name);
  // Linked worktrees share refs, so another run may get there first.
  for (;;) {
    const held = await git.text(["for-each-ref", "--format=%(refname) %(objectname) %(tree)", ref]);
    const [found, ...ids] = held.split(/[ \n]/);
    const [tip, heldTree] = found === ref ? ids : [];
    if (heldTree === tree && commits.length === 0) return ref;
    const parents = [...new Set(tip ? [tip, ...commits] : commits)].flatMap((parent) => ["-p", parent]);
    const message = { input: `pawl: ${name}\n`, env: AUTHOR };
    const commit = await git.text(["commit-tree", "--no-gpg-sign", ...parents, tree], message);
    try {
      await git.bytes(["update-ref", ref, commit, tip ?? ""]);
      return ref;
    } catch (error) {
      if ((await commitAt(git, ref)) === (tip ?? null)) throw error;
    }
  }
}
