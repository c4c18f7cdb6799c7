import type { Git } from "./git.ts";
import { findObject } from "./objects.ts";

export interface Stash {
  commit: string;
  message: string;
}

/** The latest first. */
export async function listStashes(git: Git): Promise<Stash[]> {
  if (!(await findObject(git, "refs/stash"))) return [];
  const log = await git.text(["log", "--walk-reflogs", "--ignore-missing", "--format=%H %gs", "refs/stash", "--"]);
  return [...log.matchAll(/(\w+) ([^\n]*)/g)].map(([, commit = "", message = ""]) => ({ commit, message }));
}

/** The stashes of `list` that `other` lacks. */
export function without(list: Stash[], other: Stash[]): Stash[] {
  const known = new Set(other.map(({ commit }) => commit));
  return list.filter(({ commit }) => !known.has(commit));
}

/** All worktrees share one list, so a stash from a branch that another one has checked out is its business. */
export async function madeHere(git: Git, here: string | null): Promise<(stash: Stash) => boolean> {
  const worktrees = await git.text(["worktree", "list", "--porcelain"]);
  const branches = [...worktrees.matchAll(/^(?:branch refs\/heads\/(.*)|detached)$/gm)].map(([, name]) => name ?? null);
  const elsewhere = branches.filter((name, index) => name !== here || index !== branches.indexOf(here));
  return ({ message }) =>
    !elsewhere.some((name) => message.replace(/^(WIP on|On) /, "").startsWith(`${name ?? "(no branch)"}:`));
}

export async function dropStash(git: Git, { commit }: Stash): Promise<void> {
  const place = (await listStashes(git)).findIndex((stash) => stash.commit === commit);
  if (place !== -1) await git.bytes(["stash", "drop", "--quiet", `stash@{${place}}`]);
}

export async function storeStash(git: Git, { commit, message }: Stash): Promise<void> {
  await git.bytes(["stash", "store", `--message=${message}`, commit]);
}
