import type { Position } from "../core/changes.ts";
import type { Git } from "./git.ts";
import { copyIndex, usersIndex } from "./index-file.ts";
import { unfinishedCommands } from "./operations.ts";
import { readGitState, recall, SIGNATURE, stagedTree } from "./position.ts";
import { AUTHOR, keep } from "./refs.ts";
import { commitAt } from "./repository.ts";
import { dropStash, madeHere, type Stash, storeStash, without } from "./stashes.ts";
import type { GitState, Store } from "./store.ts";

/** Each step compares what is with what was, so after a kill the steps that remain are taken. */
export async function reclaim(store: Store, was: Position, keepAs: string): Promise<string[]> {
  const { git, repository } = store;
  const undone: string[] = [];
  for (const command of unfinishedCommands(repository.gitDir)) {
    await git.bytes([command, "--quit"]);
    undone.push(`An unfinished git ${command} was ended.`);
  }

  const now = await readGitState(store);
  const saved = recall(store, was);
  const moved = now.head !== was.head || now.branch !== was.branch;
  const restaged = saved ? saved.staged !== now.staged : moved;
  const { added, lost } = await stashChanges(git, now, saved?.stashes ?? now.stashes);
  if (!moved && !restaged && added.length + lost.length === 0) return undone;

  const tip = was.branch === null ? null : await commitAt(git, `refs/heads/${was.branch}`);
  const commits = [now.head, tip, ...added.map(({ commit }) => commit)].filter((commit) => commit !== null);
  const ref = await keep(store, keepAs, await stagedTree(store), commits);
  if (restaged) {
    if (saved) copyIndex(saved.copy, usersIndex(store));
    else await git.bytes(["read-tree", "--reset", was.head ?? store.emptyTree]);
    if (!moved) undone.push("What was staged was put back as it had been.");
  }
  if (moved) {
    await returnHead(git, was, now, tip);
    undone.push(`HEAD was moved to ${placeOf(now)}, and is back at ${placeOf(was)}. ${ref} keeps the commits.`);
  }
  return [...undone, ...(await putStashesBack(git, added, lost, ref))];
}

/** A job's stash descends from the commit that pawl made for its worktree, on top of what was then the checkout's HEAD. */
export async function reclaimJobStashes(store: Store, was: Position, keepAs: string): Promise<string[]> {
  const { git } = store;
  const now = await readGitState(store);
  const before = recall(store, was)?.stashes ?? now.stashes;
  const added: Stash[] = [];
  for (const stash of without(now.stashes, before)) {
    const range = [stash.commit, ...[was.head, now.head].flatMap((head) => (head ? `^${head}` : []))];
    const lines = await git.text(["log", "--first-parent", "--format=%ae", ...range, "--"]);
    if (lines.split("\n").at(-1) === AUTHOR.GIT_AUTHOR_EMAIL) added.push(stash);
  }
  const { lost } = await stashChanges(git, now, before);
  const commits = added.map(({ commit }) => commit);
  return putStashesBack(git, added, lost, added.length > 0 ? await keep(store, keepAs, store.emptyTree, commits) : "");
}

async function putStashesBack(git: Git, added: Stash[], lost: Stash[], ref: string): Promise<string[]> {
  const undone: string[] = [];
  for (const stash of added) {
    await dropStash(git, stash);
    undone.push(`A new stash was taken off the list. ${ref} keeps it, as ${stash.commit.slice(0, 10)}.`);
  }
  for (const stash of lost.toReversed()) {
    await storeStash(git, stash);
    undone.push(`The stash "${stash.message}" was put back on the list.`);
  }
  return undone;
}

async function stashChanges(git: Git, now: GitState, before: GitState["stashes"]) {
  const [added, lost] = [without(now.stashes, before), without(before, now.stashes)];
  if (added.length + lost.length === 0) return { added, lost };
  const isOurs = await madeHere(git, now.branch);
  return { added: added.filter(isOurs), lost: lost.filter(isOurs) };
}

async function returnHead(git: Git, { head, branch }: Position, now: GitState, tip: string | null): Promise<void> {
  const reason = ["-m", `${SIGNATURE}: undone`];
  if (branch === null) {
    await git.bytes(["update-ref", ...reason, "--no-deref", "HEAD", head ?? ""]);
    return;
  }
  const ref = `refs/heads/${branch}`;
  if (tip !== head) await git.bytes(["update-ref", ...reason, ...(head ? [ref, head] : ["-d", ref]), tip ?? ""]);
  if (now.branch !== branch) await git.bytes(["symbolic-ref", ...reason, "HEAD", ref]);
}

const placeOf = ({ head, branch }: Pick<Position, "head" | "branch">) =>
  `${head?.slice(0, 10) ?? "no commit"} (${branch ?? "detached"})`;
