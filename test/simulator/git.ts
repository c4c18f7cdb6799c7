// Stands in for src/workspace: trees are maps of path to text, and each step of git is whole and lasting.
import { outside } from "./disk.ts";
import { operate } from "./machine.ts";

export const ROOT = "/repo";
export const repo = {};

export function initRepository() {
  Object.assign(repo, {
    trees: new Map(),
    ids: new Map(),
    kept: new Set(),
    commits: [],
    head: "start",
    isAgents: false,
  });
  repo.committed = filesIn(ROOT);
}

export function filesIn(root, own = []) {
  const isOwn = (path) => [".git", ...own].some((each) => path === each || path.startsWith(`${each}/`));
  const paths = outside.under(root).filter((path) => !isOwn(path));
  return Object.fromEntries(paths.sort().map((path) => [path, outside.read(`${root}/${path}`)]));
}

function store(files) {
  const entries = Object.entries(files).filter(([, text]) => text !== undefined);
  const key = JSON.stringify(entries.sort());
  if (!repo.ids.has(key))
    repo.trees.set(repo.ids.set(key, `tree${repo.ids.size}`).get(key), Object.fromEntries(entries));
  return repo.ids.get(key);
}

const differing = (one, other) =>
  Object.keys({ ...one, ...other })
    .filter((path) => one[path] !== other[path])
    .sort();
const pick = (files, paths) => Object.fromEntries(paths.map((path) => [path, files[path]]));

export async function openWorkspace({ repository: { root }, own }) {
  const of = (tree) => repo.trees.get(tree);
  const changes = (from, to) =>
    differing(of(from), of(to)).map((path) => {
      const [before, after] = [of(from)[path], of(to)[path]];
      const status = before === undefined ? "added" : after === undefined ? "deleted" : "modified";
      return { path, status, before, after, addedLines: after === undefined ? [] : [1] };
    });
  const uncommitted = () => differing(repo.committed, filesIn(root));
  const steps = {
    snapshot: () => store(filesIn(root, own)),
    keep: (_, tree) => void repo.kept.add(tree),
    has: (tree) => repo.trees.has(tree),
    changedPaths: changes,
    changes,
    patch: (from, to) => JSON.stringify(changes(from, to)),
    discarded: (_, after, { user, tasks }) =>
      [...user, ...tasks].filter((path) => of(after)[path] === repo.committed[path]),
    graft: (base, source, paths) => store({ ...of(base), ...pick(of(source), paths) }),
    merge(onto, from, to) {
      const paths = differing(of(from), of(to));
      const conflicts = paths.filter((path) => ![of(from)[path], of(to)[path]].includes(of(onto)[path]));
      return conflicts.length > 0 ? { conflicts } : { tree: steps.graft(onto, to, paths) };
    },
    restore(from, to) {
      repo.kept.add(steps.snapshot());
      for (const path of differing(of(from), of(to))) {
        operate();
        outside.write(`${root}/${path}`, of(to)[path]);
      }
    },
    uncommitted,
    position: () => ({ head: repo.head, branch: "main", index: "" }),
    movedBy: ({ head }) => (repo.head === head ? "nobody" : repo.isAgents ? "agent" : "person"),
    reclaim({ head }) {
      if (repo.head === head) return [];
      Object.assign(repo, { head, isAgents: false });
      return ["HEAD was put back."];
    },
    commit({ intent, body, paths }) {
      const changed = paths.filter((path) => uncommitted().includes(path));
      if (changed.length === 0) return { end: "empty" };
      repo.committed = { ...repo.committed, ...pick(filesIn(root), changed) };
      repo.head = `commit${repo.commits.length}`;
      repo.commits.push({ intent, body, commit: repo.head, files: repo.committed });
      return { end: "committed", commit: repo.head };
    },
    findCommit: (intent) => repo.commits.find((commit) => commit.intent === intent)?.commit,
  };
  const mortal = Object.entries(steps).map(([name, step]) => [
    name,
    async (...args) => {
      operate();
      const result = step(...args);
      operate();
      return result;
    },
  ]);
  return { ...Object.fromEntries(mortal), agentEnv: () => ({}) };
}

const at = (root) => ({ root, gitDir: `${root}/.git`, commonDir: `${ROOT}/.git` });
const nothing = async () => {};

export const findRepository = async () => at(ROOT);
export const currentBranch = async () => "main";
export const [assertReady, switchBranch, gitOf, commitAt, commitOf, detachAt, copyIgnored] = Array(7).fill(nothing);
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
