// Stands in for src/workspace: trees are maps of path to text, and each step of git is whole and lasting.
import { outside } from "./disk.ts";
import { BASE, checkOut, differing, filesIn, intern, logOf, objects, ROOT, repo, uncommittedIn } from "./history.ts";
import { mortal, operate } from "./machine.ts";

export { commitAt, gitIn as gitOf } from "./history.ts";

/** Makes a clone at `ROOT`, which is empty. */
export function clone(commit) {
  Object.assign(repo, { refs: new Map([[BASE, commit]]), branch: "main", trees: new Set(), isAgents: false });
  for (const [path, text] of Object.entries(repo.committed)) outside.write(`${ROOT}/${path}`, text);
}

function store(files) {
  const entries = Object.entries(files).filter(([, text]) => text !== undefined);
  const tree = intern(Object.fromEntries(entries.sort()));
  repo.trees.add(tree);
  return tree;
}

/** Nothing here is ignored, and git has no settings. */
const unwatched = {
  branch: async () => repo.branch,
  beginWatch: () => ({}),
  endWatchAfterCrash: async () => [],
  reviewIgnored: async () => ({ caveats: [], isTreeStale: false }),
  leftOut: async () => [],
  unseenWrites: async () => [],
};

const pick = (files, paths) => Object.fromEntries(paths.map((path) => [path, files[path]]));

export async function openWorkspace({ repository: { root }, own }) {
  const of = (tree) => objects.get(tree);
  const changes = (from, to) =>
    differing(of(from), of(to)).map((path) => {
      const [before, after] = [of(from)[path], of(to)[path]];
      const status = before === undefined ? "added" : after === undefined ? "deleted" : "modified";
      return { path, status, before, after, addedLines: after === undefined ? [] : [1] };
    });
  const uncommitted = () => uncommittedIn(root);
  const steps = {
    snapshot: () => store(filesIn(root, own)),
    keep: () => {},
    has: (tree) => repo.trees.has(tree),
    changedPaths: changes,
    changes,
    patch: (from, to) => JSON.stringify(changes(from, to)),
    discarded: (before, after, { user, tasks }) =>
      [...user, ...tasks.flatMap(({ from, to }) => (repo.trees.has(from) ? differing(of(from), of(to)) : []))]
        .filter((path) => of(after)[path] === repo.committed[path] && of(after)[path] !== of(before)[path])
        .map((path) => ({ path, lost: [] })),
    withTexts: (base, texts) => store({ ...of(base), ...Object.fromEntries(texts) }),
    graft: (base, source, paths) => store({ ...of(base), ...pick(of(source), paths) }),
    merge(onto, from, to) {
      const paths = differing(of(from), of(to));
      const conflicts = paths.filter((path) => ![of(from)[path], of(to)[path]].includes(of(onto)[path]));
      return conflicts.length > 0 ? { conflicts } : { tree: steps.graft(onto, to, paths) };
    },
    restore(from, to) {
      for (const path of differing(of(from), of(to))) {
        operate();
        outside.write(`${root}/${path}`, of(to)[path]);
      }
      return from;
    },
    uncommitted,
    position: () => ({ head: repo.head, branch: repo.branch, index: "" }),
    movedBy: ({ head }) => (repo.head === head ? "nobody" : repo.isAgents ? "agent" : "person"),
    reclaim({ head }) {
      if (repo.head === head) return [];
      Object.assign(repo, { head, isAgents: false });
      return ["HEAD was put back."];
    },
    reclaimStashes: () => [],
    endWatch: (_, position) => ({ undone: steps.reclaim(position), caveats: [] }),
    commit({ intent, body, paths }) {
      const changed = paths.filter((path) => uncommitted().includes(path));
      if (changed.length === 0) return { end: "empty" };
      const files = { ...repo.committed, ...pick(filesIn(root), changed) };
      repo.head = intern({ files, parent: repo.head, intent, body });
      return { end: "committed", commit: repo.head };
    },
    findCommit: (intent) => logOf(repo.head).find((commit) => commit.intent === intent)?.id,
  };
  const entries = Object.entries(steps).map(([name, step]) => [name, mortal(step)]);
  return { ...Object.fromEntries(entries), ...unwatched };
}

const at = (root) => ({ root, gitDir: `${root}/.git`, commonDir: `${ROOT}/.git` });
const nothing = async () => {};

export const findRepository = async () => at(ROOT);
export const currentBranch = async () => repo.branch;
export const branchOf = currentBranch;
export const switchBranch = mortal((_, __, name) => {
  if (!checkOut(repo.refs.get(`refs/heads/${name}`))) throw new Error(`git cannot switch to ${name}.`);
  repo.branch = name;
});
export const [assertReady, commitOf, detachAt, copyIgnored, holdsRepository] = Array(5).fill(nothing);
export const worktreeHome = () => "/worktrees";
export const findWorktree = (_, path) => (outside.read(`${path}/.git/made`) ? at(path) : undefined);

export async function addWorktree(_, __, path) {
  operate();
  outside.write(`${path}/.git/made`, "yes");
  return at(path);
}

export function removeWorktree(_, path) {
  operate();
  for (const name of outside.under(path)) outside.write(`${path}/${name}`, undefined);
}
