import { createHash } from "node:crypto";
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Position, Tree } from "../core/changes.ts";
import { makeFolder, readIfPresent, writeDurably } from "../system/disk.ts";
import { rememberBranches } from "./branches.ts";
import { DURABLE, type Git, UNSYNCED_INDEX } from "./git.ts";
import { copyIndex, usersIndex } from "./index-file.ts";
import { refusePushes } from "./pushes.ts";
import { keep } from "./refs.ts";
import { branchOf, commitAt } from "./repository.ts";
import { stampOf } from "./stamps.ts";
import { listStashes, type Stash } from "./stashes.ts";
import { indexEntries } from "./status.ts";
import { followHead, type GitState, inScratch, type Store } from "./store.ts";
import { traceEnv } from "./trace.ts";

/** Starts the reflog entry of each move of HEAD that happens on pawl's behalf. */
export const SIGNATURE = "pawl-agent";

const digest = (data: string | Buffer) => createHash("sha256").update(data).digest("hex").slice(0, 20);

export function readGitState(store: Store): Promise<GitState> {
  const { gitDir, commonDir } = store.repository;
  const branch = /^ref: (.*)/.exec(readIfPresent(join(gitDir, "HEAD")) ?? "")?.[1] ?? "HEAD";
  const files = [
    ...["HEAD", "index", "reftable/tables.list"].map((name) => join(gitDir, name)),
    ...[branch, "packed-refs", "refs/stash", "logs/refs/stash", "reftable/tables.list"].map((name) =>
      join(commonDir, name),
    ),
  ];
  return store.known.standing.get(files.map(stampOf).join(), () => askStanding(store));
}

async function askStanding(store: Store): Promise<GitState> {
  const { git } = store;
  const [head, branch, entries, stashes] = await Promise.all([
    commitAt(git, "HEAD"),
    branchOf(git),
    indexEntries(store),
    listStashes(git),
  ]);
  return { head, branch, staged: digest(entries), stashes };
}

export const reflogOf = ({ repository }: Store): string => join(repository.gitDir, "logs", "HEAD");
export const reflogSize = (store: Store): number => statSync(reflogOf(store), { throwIfNoEntry: false })?.size ?? 0;

const filesOf = ({ dir }: Store, name: string) => ({
  record: join(dir, "positions", `${name}.json`),
  copy: join(dir, "positions", `${name}.index`),
});

/** The index is copied whole, because a tree cannot hold marks such as intent-to-add and skip-worktree. */
export async function position(store: Store): Promise<Position> {
  store.known.reflogSize = reflogSize(store);
  const { head, branch, staged, stashes } = await readGitState(store);
  await rememberBranches(store);
  if (head) followHead(store, head);
  const text = JSON.stringify({ staged, stashes });
  const index = digest(text);
  const { record, copy } = filesOf(store, index);
  if (!existsSync(record)) {
    makeFolder(join(store.dir, "positions"));
    rmSync(`${copy}.lock`, { force: true });
    copyIndex(usersIndex(store), copy);
    const stashed = stashes.map(({ commit }) => commit);
    await keep(store, "staged", await stagedTree(store), stashed);
    writeDurably(record, text);
  }
  return { head, branch, index };
}

/** Undefined for a position that was taken in another clone. */
export function recall(
  store: Store,
  { index }: Position,
): { staged: string; stashes: Stash[]; copy: string } | undefined {
  const { record, copy } = filesOf(store, index);
  const text = readIfPresent(record);
  return text === undefined ? undefined : { ...JSON.parse(text), copy };
}

/** What the user's index holds, as a tree. Paths in conflict, which a tree cannot hold, are left out. */
export function stagedTree(store: Store): Promise<Tree> {
  return inScratch(store, async (folder) => {
    const copy = join(folder, "index");
    copyIndex(usersIndex(store), copy, { sync: false });
    const git = store.git.with({ GIT_INDEX_FILE: copy }, UNSYNCED_INDEX);
    const { code, stdout } = await git.attempt(["write-tree", "--missing-ok"]);
    if (code === 0) return stdout.toString().trim();
    const input = await git.bytes(["diff-files", "-z", "--name-only", "--diff-filter=U"]);
    if (input.length > 0) await git.bytes(["update-index", "--force-remove", "-z", "--stdin"], { input });
    return git.text(["write-tree", "--missing-ok"]);
  });
}

export function agentEnv(store: Store): Record<string, string> {
  const settings = [...Object.entries({ ...DURABLE, "core.logAllRefUpdates": "true" }), ...refusePushes(store)];
  const first = Number(store.env.GIT_CONFIG_COUNT) || 0;
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  const count = String(first + settings.length);
  return { ...Object.fromEntries(numbered), ...traceEnv(store), GIT_CONFIG_COUNT: count, GIT_REFLOG_ACTION: SIGNATURE };
}

/** A move that is not signed counts as a person's, which is the reading that undoes nothing. */
export async function movedBy(git: Git, was: Position): Promise<"nobody" | "agent" | "person"> {
  const [head, branch] = await Promise.all([commitAt(git, "HEAD"), branchOf(git)]);
  if (head === was.head && branch === was.branch) return "nobody";
  const { stdout } = await git.attempt(["log", "--walk-reflogs", "-1", "--format=%H %gs", "HEAD", "--"]);
  return stdout.toString().startsWith(`${head} ${SIGNATURE}`) ? "agent" : "person";
}
