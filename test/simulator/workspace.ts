// Stands in for src/workspace. Each step of git is whole and lasting.
import { outside } from "./disk.ts";
import { gitIn } from "./git.ts";
import {
  checkOut,
  clone,
  committedIn,
  commitOf as commitWith,
  differing,
  filesAt,
  headOf,
  headRef,
  logOf,
  mergeFiles,
  moveHead,
  objects,
  pick,
  ROOT,
  treeOf,
  uncommittedIn,
  WORKTREES,
  writeFiles,
} from "./history.ts";
import { mapValues, mortal, operate } from "./machine.ts";
import { codeOf, demand, filesIn } from "./truth.ts";

export { commitAt } from "./git.ts";

const of = (tree) => objects.get(tree);
const branchIn = (root) => clone.heads.get(root).branch ?? null;

function stored(tree) {
  clone.trees.add(tree);
  return tree;
}

function kept(name, tree) {
  clone.kept.add(tree);
  return `refs/pawl/${name}`;
}

function changes(from, to) {
  return differing(of(from), of(to)).map((path) => {
    const [before, after] = [of(from)[path], of(to)[path]];
    const status = before === undefined ? "added" : after === undefined ? "deleted" : "modified";
    return { path, status, before, after, addedLines: after === undefined ? [] : [1] };
  });
}

const TREE_STEPS = mapValues(
  {
    keep: kept,
    has: (tree) => clone.trees.has(tree),
    changedPaths: changes,
    changes,
    patch: (from, to) => JSON.stringify(changes(from, to)),
    withTexts: (base, texts) => stored(treeOf({ ...of(base), ...Object.fromEntries(texts) })),
    graft: (base, source, paths) => stored(treeOf({ ...of(base), ...pick(of(source), paths) })),
    merge(onto, from, to) {
      const merged = mergeFiles(of(onto), of(from), of(to));
      if (merged.tree) stored(merged.tree);
      return merged;
    },
    reclaimStashes: () => [],
  },
  mortal,
);

export async function openWorkspace({ repository: { root }, own }) {
  const left = [".git", ...own];
  const snapshot = () => stored(treeOf(outside.filesIn(root, left)));
  function reclaim({ head }) {
    if (headOf(root) === head) return [];
    moveHead(root, head);
    return ["HEAD was put back."];
  }
  return {
    ...TREE_STEPS,
    snapshot: mortal(snapshot),
    discarded: mortal((before, after, { user, tasks, head }) =>
      [...user, ...tasks.flatMap(({ from, to }) => (clone.trees.has(from) ? differing(of(from), of(to)) : []))]
        .filter(
          (path) => of(after)[path] === filesAt(head ?? headOf(root))[path] && of(after)[path] !== of(before)[path],
        )
        .map((path) => ({ path, lost: [] })),
    ),
    restore: mortal((from, to, keepAs) => {
      const found = snapshot();
      kept(keepAs, found);
      for (const path of differing(of(from), of(to))) {
        operate();
        outside.write(`${root}/${path}`, of(to)[path]);
      }
      return found;
    }),
    uncommitted: mortal(() => uncommittedIn(root)),
    position: mortal(() => ({ head: headOf(root), branch: branchIn(root), index: "" })),
    movedBy: mortal(({ head }) =>
      headOf(root) === head ? "nobody" : clone.heads.get(root).isAgents ? "agent" : "person",
    ),
    reclaim: mortal(reclaim),
    endWatch: mortal((_, position) => ({ undone: reclaim(position), caveats: [] })),
    commit: mortal(({ intent, body, paths }) => {
      const changed = uncommittedIn(root).filter((path) => paths.includes(path));
      if (changed.length === 0) return { end: "empty" };
      const tree = treeOf({ ...committedIn(root), ...pick(outside.filesIn(root, [".git"]), changed) });
      moveHead(root, commitWith(tree, [headOf(root)], { intent, body, branch: branchIn(root) }));
      return { end: "committed", commit: headOf(root) };
    }),
    findCommit: mortal((intent) => logOf(headOf(root)).find(({ about }) => about.intent === intent)?.id),
    // Nothing here is ignored, and git has no settings.
    branch: async () => branchIn(root),
    beginWatch: () => ({}),
    endWatchAfterCrash: async () => [],
    reviewIgnored: async () => ({ caveats: [], isTreeStale: false }),
    leftOut: async () => [],
    unseenWrites: async () => [],
  };
}

export const repositoryAt = (root) => ({ root, gitDir: `${root}/.git`, commonDir: `${ROOT}/.git` });
export const findRepository = async (cwd) => repositoryAt(cwd);
export const gitOf = ({ root }) => gitIn(root);
export const currentBranch = async ({ root }) => branchIn(root);
export const branchOf = currentBranch;
export const switchBranch = mortal(({ root }, _, branch) => {
  if (!checkOut(root, clone.refs.get(headRef(branch)))) throw new Error(`git cannot switch to ${branch}.`);
  clone.heads.set(root, { branch });
});

export const worktreeHome = () => WORKTREES;
export const findWorktree = (_, path) => (clone.heads.has(path) ? repositoryAt(path) : undefined);
export const commitOf = mortal((_, __, tree, parent) => commitWith(tree, [parent]));
export const detachAt = mortal(({ root }, _, commit) => void clone.heads.set(root, { commit }));

export const addWorktree = mortal((_, __, path, args) => {
  clone.heads.set(path, { commit: args.at(-1) });
  outside.write(`${path}/.git/HEAD`, "detached");
  if (!args.includes("--no-checkout")) writeFiles(path, committedIn(path));
  return repositoryAt(path);
});

export function removeWorktree(_, path) {
  operate();
  const code = codeOf(filesIn(path));
  const isKept = !code || [...clone.kept].some((tree) => codeOf(of(tree)) === code);
  demand(isKept, "nothing lost: a worktree is removed, and no ref holds its files");
  clone.heads.delete(path);
  writeFiles(path, {}, Object.keys(outside.filesIn(path)));
}

export const openStore = async ({ repository }) => repository;
export const snapshot = mortal(({ root }) => stored(treeOf(filesIn(root))));
export const keep = mortal((_, name, tree) => kept(name, tree));

const nothing = async () => {};
export const [assertReady, copyIgnored, copySubmodules, holdsRepository, keepIgnored] = Array(5).fill(nothing);
