// Git's objects, and the clone: its refs, and the HEAD of each working tree. A tree is a record of path to text.
import { outside } from "./disk.ts";

export const ROOT = "/repo";
export const WORKTREES = "/worktrees";
export const headRef = (branch) => `refs/heads/${branch}`;

/** Blobs, trees and commits by id. Origin and the clones share them. */
export const objects = new Map();
const ids = new Map();

export function forgetObjects() {
  objects.clear();
  ids.clear();
}

function intern(key, make) {
  let id = ids.get(key);
  if (id) return id;
  id = `object${ids.size}`;
  ids.set(key, id);
  objects.set(id, make(id));
  return id;
}

export const blobOf = (text) => intern(text, () => text);

export function treeOf(files) {
  const paths = Object.keys(files)
    .filter((path) => files[path] !== undefined)
    .sort();
  return intern(`\0${paths.map((path) => path + blobOf(files[path]))}`, () => pick(files, paths));
}

/** `about` has a `message`, or the `intent`, `body` and `branch` of a commit by pawl. */
export const commitOf = (tree, parents, about = {}) =>
  intern(`\0${tree} ${parents} ${JSON.stringify(about)}`, (id) => ({
    id,
    tree,
    files: objects.get(tree),
    parents,
    about,
  }));

/** A commit and its ancestors. */
export function logOf(id) {
  const commit = objects.get(id);
  if (commit) commit.log ??= [...new Set([...commit.parents.flatMap(logOf), commit])];
  return commit?.log ?? [];
}

export const filesAt = (commit) => objects.get(commit).files;
export const isAncestor = (commit, tip) => logOf(tip).includes(objects.get(commit));
export const mergeBase = (one, other) => logOf(one).findLast(({ id }) => isAncestor(id, other))?.id;

export function pick(files, paths) {
  const picked = {};
  for (const path of paths) picked[path] = files[path];
  return picked;
}

export function differing(one, other) {
  if (one === other) return [];
  const paths = Object.keys(one).filter((path) => one[path] !== other[path]);
  for (const path in other) if (!(path in one)) paths.push(path);
  return paths.sort();
}

export function mergeFiles(onto, from, to) {
  const paths = differing(from, to);
  const conflicts = paths.filter((path) => onto[path] !== from[path] && onto[path] !== to[path]);
  return conflicts.length > 0 ? { conflicts } : { tree: treeOf({ ...onto, ...pick(to, paths) }) };
}

export const mergeCommits = (ours, theirs) =>
  mergeFiles(filesAt(ours), filesAt(mergeBase(ours, theirs)), filesAt(theirs));

/** `heads` are by working tree. `trees` are the snapshots that the clone has, and `kept` those that a ref holds. */
export const clone = {};

/** Makes a clone at `ROOT`, which is empty. */
export function cloneAt(commit) {
  const heads = new Map([[ROOT, { branch: "main" }]]);
  Object.assign(clone, { refs: new Map([[headRef("main"), commit]]), heads, trees: new Set(), kept: new Set() });
  writeFiles(ROOT, filesAt(commit));
}

export function headOf(root) {
  const { branch, commit } = clone.heads.get(root);
  return branch ? clone.refs.get(headRef(branch)) : commit;
}

export function moveHead(root, commit, isAgents = false) {
  const { branch } = Object.assign(clone.heads.get(root), { commit, isAgents });
  if (branch) clone.refs.set(headRef(branch), commit);
}

export const committedIn = (root) => filesAt(headOf(root));

export function writeFiles(root, files, paths = Object.keys(files)) {
  for (const path of paths) outside.write(`${root}/${path}`, files[path]);
}

export function uncommittedIn(root) {
  const ignored = outside.read(`${ROOT}/.git/info/exclude`)?.match(/(?<=^\/).*-\d(?=\/$)/gm) ?? [];
  return differing(committedIn(root), outside.filesIn(root, [".git", ...ignored]));
}

/** As `git reset --keep` and `git switch` do. */
export function checkOut(root, commit) {
  const paths = differing(committedIn(root), filesAt(commit));
  if (paths.length > 0 && uncommittedIn(root).some((path) => paths.includes(path))) return false;
  writeFiles(root, filesAt(commit), paths);
  return true;
}
