// Git's commits and refs, and the commands that the work on an issue gives to git itself.
import { outside } from "./disk.ts";
import { mortal } from "./machine.ts";

export const ROOT = "/repo";
export const BASE = "refs/heads/main";

/** Blobs, trees and commits by id. Origin and the clones share them. */
export const objects = new Map();

/** The clone at `ROOT`. `trees` are the snapshots that it has. */
export const repo = {
  get head() {
    return this.refs.get(`refs/heads/${this.branch}`);
  },
  set head(commit) {
    this.refs.set(`refs/heads/${this.branch}`, commit);
  },
  get committed() {
    return objects.get(this.head).files;
  },
};

export function intern(object) {
  const key = JSON.stringify(object);
  if (!objects.has(key)) objects.set(`object${objects.size}`, object).set(key, `object${objects.size - 1}`);
  return objects.get(key);
}

export const logOf = (id) => (id ? [...logOf(objects.get(id).parent), { id, ...objects.get(id) }] : []);
export const isAncestor = (commit, tip) => logOf(tip).some(({ id }) => id === commit);

export function filesIn(root, own = []) {
  const left = [".git", ...own];
  const paths = outside.under(root).filter((path) => !left.some((each) => `${path}/`.startsWith(`${each}/`)));
  return Object.fromEntries(paths.sort().map((path) => [path, outside.read(`${root}/${path}`)]));
}

export const differing = (one, other) =>
  Object.keys({ ...one, ...other })
    .filter((path) => one[path] !== other[path])
    .sort();

export function uncommittedIn(root) {
  const ignored = outside.read(`${ROOT}/.git/info/exclude`)?.match(/(?<=^\/).*-\d(?=\/$)/gm) ?? [];
  return differing(repo.committed, filesIn(root, ignored));
}

/** As `git reset --keep` and `git switch` do. */
export function checkOut(commit) {
  const { files } = objects.get(commit);
  const paths = differing(repo.committed, files);
  if (uncommittedIn(ROOT).some((path) => paths.includes(path))) return false;
  for (const path of paths) outside.write(`${ROOT}/${path}`, files[path]);
  return true;
}

function resolve(name) {
  const [revision, path] = name.split(":");
  const commit = revision === "HEAD" ? repo.head : (repo.refs.get(revision) ?? (objects.has(revision) && revision));
  if (!commit || path === undefined) return commit || undefined;
  const { files } = objects.get(commit);
  return path ? files[path] && intern(files[path]) : intern(files);
}

const dirty = (args) => uncommittedIn(ROOT).filter((path) => !args.includes(`:(exclude,literal)${path}`));

/** Each gives the output, or something false for exit status 1. */
const COMMANDS = {
  "rev-parse": (args) => (args[0] === "--git-path" ? `.git/${args[1]}` : resolve(args[0])),
  "merge-base": ([, commit, tip]) => isAncestor(resolve(commit), resolve(tip)),
  "merge-tree": () => false,
  "diff-tree": (args) => `${differing(...args.slice(-2).map((tree) => objects.get(tree))).join("\0")}\0`,
  grep: () => false,
  log: () => true,
  status: (args) =>
    dirty(args)
      .map((path) => ` M ${path}\0`)
      .join("") || true,
  reset: ([, commit]) => checkOut(commit) && Object.assign(repo, { head: commit }) && true,
  restore([, tree, , ...paths]) {
    for (const path of paths.map((each) => each.replace(":(literal)", "")))
      outside.write(`${ROOT}/${path}`, objects.get(tree)[path]);
    return true;
  },
  stash(args) {
    for (const path of dirty(args)) outside.write(`${ROOT}/${path}`, repo.committed[path]);
    return true;
  },
};

const attempt = mortal(([command, ...args], { input } = {}) => {
  if (!COMMANDS[command]) throw new Error(`The simulator has no git ${command}.`);
  const output = COMMANDS[command](args, input);
  return { code: output ? 0 : 1, stdout: typeof output === "string" ? output : "", stderr: "" };
});

async function text(args, options) {
  const { code, stdout } = await attempt(args, options);
  if (code !== 0) throw new Error(`git ${args.join(" ")} failed.`);
  return stdout;
}

export const gitIn = () => ({ attempt, text, bytes: async (args) => Buffer.from(await text(args)) });
export const commitAt = async (_, name) => resolve(name) ?? null;
export const readObjects = mortal((_, names) => names.map((name) => objects.get(resolve(name))));
export const readMessage = mortal((_, commit) => objects.get(commit).message);
export const writeBlob = mortal((_, text) => intern(text));
export const writeTree = mortal((_, blobs) =>
  intern(Object.fromEntries(Object.entries(blobs).map(([name, id]) => [name, objects.get(id)]))),
);
export const writeCommit = mortal((_, tree, [parent], message) =>
  intern({ files: objects.get(tree), parent, message }),
);
export const updateRef = mortal((_, ref, commit) => void repo.refs.set(ref, commit));
export const DURABLE = {};
export const PAWL = {};
