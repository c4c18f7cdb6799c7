// Stands in for the commands that the work on an issue or an epic gives to git itself.
import {
  blobOf,
  checkOut,
  clone,
  commitOf,
  committedIn,
  differing,
  headOf,
  isAncestor,
  logOf,
  mergeBase,
  mergeCommits,
  moveHead,
  objects,
  treeOf,
  uncommittedIn,
  writeFiles,
} from "./history.ts";
import { mapValues, mortal } from "./machine.ts";

function resolve(root, name) {
  const [revision, path] = name.replace("^{commit}", "").replace("^{tree}", ":").split(":");
  const named = revision === "HEAD" ? headOf(root) : clone.refs.get(revision.replace(/^origin/, "refs/remotes/$&"));
  const commit = named ?? (objects.has(revision) ? revision : undefined);
  if (!commit || path === undefined) return commit;
  const { files, tree } = objects.get(commit);
  return path ? files[path] && blobOf(files[path]) : tree;
}

const dirty = (root, args) => uncommittedIn(root).filter((path) => !args.includes(`:(exclude,literal)${path}`));
const reset = (root, commit) => checkOut(root, commit) && !moveHead(root, commit);
const fields = (texts) => texts.map((text) => `${text}\0`).join("");

/** Each gives the output, or whether it succeeded, or both. */
const COMMANDS = {
  "commit-tree"(root, args, message) {
    const parents = args.filter((_, at) => args[at - 1] === "-p");
    return commitOf(resolve(root, args.at(-1)), parents, { message });
  },
  "diff-tree": (_, args) => fields(differing(...args.slice(-2).map((tree) => objects.get(tree)))),
  grep: () => false,
  log(root, args) {
    const range = args.find((each) => each.includes(".."))?.split("..") ?? [];
    const [from, to] = range.map((name) => resolve(root, name));
    return logOf(to)
      .flatMap(({ id }) => (isAncestor(id, from) ? [] : `${id} Write\n`))
      .join("");
  },
  merge(root, args) {
    const parents = [headOf(root), resolve(root, args.at(-1))];
    const { tree } = parents[1] ? mergeCommits(...parents) : {};
    return !!tree && reset(root, commitOf(tree, parents));
  },
  "merge-base"(root, args) {
    const commits = args.slice(-2).map((name) => resolve(root, name));
    return args[0] === "--is-ancestor" ? isAncestor(...commits) : (mergeBase(...commits) ?? false);
  },
  "merge-tree"(root, args) {
    const { tree, conflicts } = mergeCommits(...args.slice(-2).map((name) => resolve(root, name)));
    return tree ?? { code: 1, stdout: fields(["conflicted", ...conflicts]) };
  },
  reset: (root, [, commit]) => reset(root, commit),
  restore(root, [, tree, , ...paths]) {
    writeFiles(
      root,
      objects.get(tree),
      paths.map((each) => each.replace(":(literal)", "")),
    );
    return true;
  },
  "rev-list"(_, [, , grep, tip, not]) {
    const pattern = new RegExp(grep.replace("--grep=", ""), "m");
    return logOf(tip).find(({ id, about }) => pattern.test(about.message) && !isAncestor(id, not.slice(1)))?.id ?? "";
  },
  "rev-parse": (root, args) => (args[0] === "--git-path" ? `.git/${args[1]}` : (resolve(root, args.at(-1)) ?? false)),
  stash(root, args) {
    writeFiles(root, committedIn(root), dirty(root, args));
    return true;
  },
  status: (root, args) => fields(dirty(root, args).map((path) => ` M ${path}`)),
};

export function gitIn(root) {
  const attempt = mortal(([command, ...args], { input } = {}) => {
    if (!COMMANDS[command]) throw new Error(`The simulator has no git ${command}.`);
    const output = COMMANDS[command](root, args, input);
    if (typeof output === "object") return output;
    return { code: output === false ? 1 : 0, stdout: typeof output === "string" ? output : "", stderr: "" };
  });
  async function text(args, options) {
    const { code, stdout } = await attempt(args, options);
    if (code !== 0) throw new Error(`git ${args.join(" ")} failed.`);
    return stdout;
  }
  const lookUp = async (args) => (await attempt(args)).stdout || null;
  return { root, attempt, text, lookUp, bytes: async (args) => Buffer.from(await text(args)) };
}

export const commitAt = async ({ root }, name) => resolve(root, name) ?? null;
export const readObjects = mortal(({ root }, names) => names.map((name) => objects.get(resolve(root, name))));
export const readMessage = mortal((_, commit) => objects.get(commit).about.message);
export const writeBlob = mortal((_, text) => blobOf(text));
export const writeTree = mortal((_, blobs) => treeOf(mapValues(blobs, (id) => objects.get(id))));
export const writeCommit = mortal((_, tree, parents, message) => commitOf(tree, parents, { message }));
export const updateRef = mortal(
  (_, ref, commit) => void (commit ? clone.refs.set(ref, commit) : clone.refs.delete(ref)),
);
export const hasTree = async (_, tree) => clone.trees.has(tree);
export const lineCounts = mortal((_, works) =>
  works.map(({ from, to }) =>
    differing(objects.get(from) ?? {}, objects.get(to) ?? {}).map((path) => ({ path, added: 1, removed: 0 })),
  ),
);
export const DURABLE = {};
export const PAWL = {};
