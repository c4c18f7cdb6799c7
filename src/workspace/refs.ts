import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import type { Git } from "./git.ts";
import { hasTree } from "./read-only.ts";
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
  const { git, refPrefix, known } = store;
  const ref = refPrefix + refName(name);
  // Linked worktrees share refs, so another run may get there first.
  for (let last = known.tips.get(ref); ; last = undefined) {
    const tip = last && last.tree !== tree ? last : await tipOf(git, ref);
    if (tip?.tree === tree && commits.length === 0) return ref;
    if (!(await hasTree(git, tree))) throw new PawlError("fault", `git has no tree ${tree}.`);
    try {
      const commit = await writeCommit(store, tree, [...new Set(tip ? [tip.commit, ...commits] : commits)], ref);
      const update = tip ? `update ${ref} ${commit} ${tip.commit}` : `create ${ref} ${commit}`;
      await git.converse(["update-ref", "--stdin"], `start\n${update}\ncommit\n`, "commit: ok\n");
      known.tips.set(ref, { commit, tree });
      return ref;
    } catch (error) {
      if ((await tipOf(git, ref))?.commit === tip?.commit) throw error;
    }
  }
}

/** As `commit-tree` would, which takes a process for each commit. */
async function writeCommit({ git, dir }: Store, tree: Tree, parents: string[], ref: string): Promise<string> {
  const signature = `${AUTHOR.GIT_AUTHOR_NAME} <${AUTHOR.GIT_AUTHOR_EMAIL}> ${Math.floor(Date.now() / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${signature}`,
    `committer ${signature}`,
  ];
  const draft = join(dir, `commit-${randomUUID()}`);
  writeFileSync(draft, `${headers.join("\n")}\n\n${ref}\n`);
  const args = ["hash-object", "-w", "-t", "commit", "--no-filters", "--stdin-paths"];
  return String(await git.converse(args, `${draft}\n`, "\n").finally(() => rmSync(draft)));
}

async function tipOf(git: Git, ref: string): Promise<{ commit: string; tree: Tree } | undefined> {
  const listed = await git.text(["for-each-ref", "--format=%(refname) %(objectname) %(tree)", ref]);
  const [found, commit = "", tree = ""] = listed.split(/[ \n]/);
  return found === ref ? { commit, tree } : undefined;
}
