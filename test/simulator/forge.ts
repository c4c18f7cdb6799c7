// Stands in for a forge and its git remote. Any call may find it down, or take effect and lose its reply.
import { ForgeDown } from "../../src/forge/forge.ts";
import { gitIn } from "./git.ts";
import { clone, commitOf, headRef, isAncestor, mergeCommits, ROOT, WORKTREES } from "./history.ts";
import { isUnlucky, mapValues, mortal, oneOf } from "./machine.ts";
import { repositoryAt } from "./workspace.ts";

export const TIMING = { lease: 3_600_000, poll: 300_000, ci: 7_200_000 };

/** What the forge holds. `ci` is what it last said of each commit. */
export const hub = {};

export function openHub(commit) {
  const refs = new Map([[headRef("main"), commit]]);
  Object.assign(hub, { refs, issues: new Map(), pulls: [], ci: new Map(), lastComment: 0, onMerge() {} });
  hub.squashes = oneOf(true, false);
}

export function addIssue(body = "") {
  const number = hub.issues.size + 1;
  const issue = { key: number, title: "Write the files", body, isOpen: true, url: `issues/${number}` };
  hub.issues.set(number, { ...issue, labels: new Set(), comments: [] });
  return number;
}

export function addComment(number, body, author = "maintainer") {
  const comment = { id: ++hub.lastComment, author, body };
  hub.issues.get(number).comments.push(comment);
  return comment;
}

export const tipOf = (branch) => hub.refs.get(headRef(branch));

export function mergePull(pull) {
  const [base, head] = [tipOf(pull.base), tipOf(pull.branch)];
  const { tree } = mergeCommits(base, head);
  if (!tree) return { end: "refused", why: "It conflicts." };
  const mergeCommit = commitOf(tree, hub.squashes ? [base] : [base, head]);
  hub.refs.set(headRef(pull.base), mergeCommit);
  Object.assign(pull, { state: "merged", head, mergeCommit });
  hub.issues.get(pull.closes).isOpen = false;
  return { end: "merged" };
}

function among(refs, names) {
  const found = {};
  for (const [ref, commit] of refs)
    if (names.some((name) => (name.endsWith("*") ? ref.startsWith(name.slice(0, -1)) : ref === name)))
      found[ref] = commit;
  return found;
}

function download(refs, names) {
  const found = among(refs, names);
  for (const ref in found) clone.refs.set(ref.replace("refs/", "refs/remotes/").replace("heads", "origin"), found[ref]);
  return found;
}

const REMOTE = {
  list: (...names) => among(hub.refs, names),
  fetch: (...names) => download(hub.refs, names),
  download: (listed, ...names) => download(Object.entries(listed), names),
  push(updates) {
    for (const { ref, from, to } of updates) {
      const now = hub.refs.get(ref) ?? null;
      if (from !== undefined && from !== now) return { [ref]: "(stale info)" };
      if (from === undefined && now && !isAncestor(now, to)) return { [ref]: "(non-fast-forward)" };
    }
    for (const { ref, to } of updates) to ? hub.refs.set(ref, to) : hub.refs.delete(ref);
    return {};
  },
};

const issueOf = (number) => hub.issues.get(number);
const pullOf = (number) => hub.pulls.find((pull) => pull.number === number);
const shown = (pull) => pull && { head: tipOf(pull.branch), ...pull, labels: [...issueOf(pull.number).labels] };

const THREADS = {
  comments: (number) => issueOf(number).comments.map((comment) => ({ ...comment })),
  putComment(number, isIt, body) {
    const comment = issueOf(number).comments.findLast(isIt) ?? addComment(number, body, "pawl");
    return { ...Object.assign(comment, { body }) };
  },
  deleteComment(number, id) {
    issueOf(number).comments = issueOf(number).comments.filter((comment) => comment.id !== id);
  },
  addLabel: (number, name) => void issueOf(number).labels.add(name),
  removeLabel: (number, name) => void issueOf(number).labels.delete(name),
};

const TRACKER = {
  ...THREADS,
  issue(number) {
    const { comments: _, labels, ...issue } = issueOf(number);
    return { ...issue, labels: [...labels] };
  },
  trustsAuthor: () => true,
  closeIssue: (number) => void Object.assign(issueOf(number), { isOpen: false }),
  subIssues: () => [],
  blockedBy: () => [],
  linkPull() {},
};

const FORGE = {
  ...THREADS,
  defaultBranch: () => "main",
  pull: (number) => shown(pullOf(number)),
  pullFrom: (branch) => shown(hub.pulls.findLast((pull) => pull.branch === branch)),
  openPull({ branch, base, body }) {
    if (FORGE.pullFrom(branch)?.state !== "open") {
      const [number, closes] = [addIssue(body), Number(/Closes #(\d+)/.exec(body)[1])];
      hub.pulls.push({ number, closes, state: "open", branch, base, url: `pulls/${number}` });
    }
    return FORGE.pullFrom(branch);
  },
  retarget: (number, base) => void Object.assign(pullOf(number), { base }),
  merge(number, commit) {
    const pull = pullOf(number);
    if (pull.state === "merged") return { end: "merged" };
    if (tipOf(pull.branch) !== commit) return { end: "moved" };
    if (isUnlucky(0.1)) return { end: "put-off", why: "Try again." };
    hub.onMerge(pull, commit);
    return mergePull(pull);
  },
  reviews: () => [],
  requiredChecks: () => [],
  checkAccess() {},
  jobs(commit) {
    const state = isUnlucky(hub.ci.get(commit) === "green" ? 0.05 : 0.4) ? oneOf("red", "pending") : "green";
    hub.ci.set(commit, state);
    return [{ name: "build", state, detail: "It failed.", url: "ci", trigger: "push" }];
  },
};

const flaky = (call) =>
  mortal((...args) => {
    if (isUnlucky(0.005)) throw new ForgeDown("HTTP 502");
    const reply = call(...args);
    if (isUnlucky(0.005)) throw new ForgeDown("socket hang up");
    return reply;
  });

export const connection = {
  tracker: {
    name: "owner/name",
    closingLine: ({ key }) => `Closes #${key}`,
    closesOnMerge: true,
    ...mapValues(TRACKER, flaky),
  },
  ...{ forge: { repo: "owner/name", ...mapValues(FORGE, flaky) }, remote: mapValues(REMOTE, flaky) },
  ...{
    repository: repositoryAt(ROOT),
    checkout: ROOT,
    worktrees: WORKTREES,
    git: gitIn(ROOT),
    env: {},
    timing: TIMING,
  },
};

export const connect = async () => connection;
