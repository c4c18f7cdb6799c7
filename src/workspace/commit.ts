import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Access, Supervisor } from "../system/supervisor-types.ts";
import { refusalOf } from "./commit-refusal.ts";
import { confinedHooks } from "./confined-hooks.ts";
import { configFlags, DURABLE, lockedBy, STREAMED, UNSYNCED_INDEX } from "./git.ts";
import { restoreSharedSettings } from "./git-settings.ts";
import { copyIndex, usersIndex } from "./index-file.ts";
import { findObjects, readMessage } from "./objects.ts";
import { inspector, isStorable } from "./paths.ts";
import { readGitState } from "./position.ts";
import { commitAt } from "./repository.ts";
import { isUnchanged } from "./snapshot.ts";
import { uncommittedHere } from "./status.ts";
import { inScratch, type Store } from "./store.ts";
import { movedSubmodules } from "./submodules.ts";
import { setEntries, stage, treeDifferences } from "./trees.ts";
import { awaitUnlocked } from "./unlocked.ts";
import type { CommitRequest, CommitResult } from "./workspace.ts";

/** Upkeep in the background would be killed with the commit's other children, and leave its locks. */
const SETTINGS = { ...DURABLE, ...STREAMED, "gc.auto": "0", "maintenance.auto": "false" };

const trailerOf = (intent: string) => `Pawl-Intent: ${intent}`;

/** The index that a commit is made from. While it exists, the user's index may not know of that commit. */
const commitIndexOf = ({ dir }: Store) => join(dir, "commit-index");

export async function commit(store: Store, supervisor: Supervisor, request: CommitRequest): Promise<CommitResult> {
  const { git } = store;
  const lock = `${usersIndex(store)}.lock`;
  if (!(await awaitUnlocked(lock))) {
    const { message, hints } = lockedBy(lock);
    return { end: "impossible", output: message, fix: hints.join(" ") };
  }
  await restoreSharedSettings(store);
  const { head } = await readGitState(store);
  const findEarlier = async () => (head === null ? undefined : findCommit(store, request.intent, [`${head}^!`]));
  // This finishes a commit that was cut short.
  if (existsSync(commitIndexOf(store))) await findEarlier();
  store.known.committed.clear();
  const isChange = await prepareIndex(store, head, request.paths).catch((error) => {
    rmSync(commitIndexOf(store), { force: true });
    throw error;
  });
  const isStale = request.tree !== undefined && !(await isUnchanged(store, request.tree, request.paths));
  if (isStale || !isChange) {
    rmSync(commitIndexOf(store), { force: true });
    if (isStale) return { end: "interrupted" };
    const earlier = await findEarlier();
    return earlier ? { end: "committed", commit: earlier } : { end: "empty" };
  }

  return inScratch(store, async (folder) => {
    const { intent, subject, body, log, timeoutMs, signal } = request;
    const trace = join(folder, "trace");
    const { sandbox } = supervisor;
    const { repository, env } = store;
    const hooks =
      sandbox &&
      (await confinedHooks(sandbox, { repository, env, folder: join(folder, "hooks"), access: indexAccess(store) }));
    const result = await supervisor.run({
      command: "git",
      trusted: true,
      args: [...configFlags({ ...SETTINGS, ...hooks }), "commit", "--quiet", "--cleanup=whitespace", "--file=-"],
      cwd: repository.root,
      env: { ...env, GIT_INDEX_FILE: commitIndexOf(store), GIT_TRACE2_EVENT: trace },
      stdin: `${subject}\n\n${body}\n\n${trailerOf(intent)}\n`.replaceAll("\0", ""),
      log,
      timeoutMs,
      signal,
    });
    // Git may be stopped after the commit landed, in a post-commit hook. A commit-msg hook may drop the trailer.
    const signed = (await findCommitOn(store, intent, head)) ?? (await findCommit(store, intent, since(head)));
    if (signed) return committed(store, signed, request);
    if (result.end === "exited" && result.code === 0) {
      const landed = await git.text(["rev-parse", "--verify", "HEAD"]);
      await updateUsersIndex(store, head, landed);
      return committed(store, landed, request);
    }
    rmSync(commitIndexOf(store), { force: true });
    const refusal = await refusalOf(git, result, { log, trace });
    // No repair can mend a write that the sandbox refuses.
    const refused = refusal.end === "rejected" && sandbox?.refusalIn(refusal.output, { cwd: repository.root });
    if (refused) return { end: "impossible", output: refusal.output, fix: refused.fix };
    const isOvertaken =
      refusal.end === "impossible" &&
      refusal.output.includes("cannot lock ref") &&
      (await commitAt(git, "HEAD")) !== head;
    return isOvertaken ? { end: "interrupted" } : refusal;
  });
}

function committed({ known }: Store, commit: string, { paths }: CommitRequest): CommitResult {
  const asked = new Set(paths);
  const added = [...known.committed].filter((path) => !asked.has(path));
  return { end: "committed", commit, ...(added.length > 0 && { added }) };
}

/** A hook that stages a file replaces the commit's index, and may touch nothing else in that folder. */
function indexAccess(store: Store): Access {
  const paths = readdirSync(store.dir).map((name) => join(store.dir, name));
  return { write: [store.dir], read: paths.filter((path) => path !== commitIndexOf(store)) };
}

/** HEAD with these paths as they are on disk. False if that is no change. Ignored paths are left out. */
async function prepareIndex(store: Store, head: string | null, paths: string[]): Promise<boolean> {
  const changed = new Set(await uncommittedHere(store));
  const wanted = paths.filter((path) => changed.has(path));
  const submodules = await movedSubmodules(store, paths);
  if (wanted.length + submodules.length === 0) return false;
  const index = commitIndexOf(store);
  const git = store.git.with({ GIT_INDEX_FILE: index }, UNSYNCED_INDEX);
  const base = head ?? store.emptyTree;
  rmSync(`${index}.lock`, { force: true });
  // Starting from the user's index spares git from reading every file again.
  copyIndex(usersIndex(store), index);
  await git.bytes(["read-tree", "--reset", base]);
  const inspect = inspector(store.repository.root);
  const exists = (path: string) => isStorable(inspect(path));
  await stage(git, { gone: wanted.filter((path) => !exists(path)), present: wanted.filter(exists) });
  await setEntries(git, submodules);
  return (await git.bytes(["diff-index", "--cached", "--name-only", base, "--"])).length > 0;
}

/** Without this the user's index would hold the old versions, as if their return were staged. */
async function updateUsersIndex(store: Store, parent: string | null, landed: string): Promise<void> {
  const { git, emptyTree } = store;
  const [from, to] = await findObjects(git, [`${parent ?? emptyTree}^{tree}`, `${landed}^{tree}`]);
  const changes = await treeDifferences(git, from?.id ?? emptyTree, to?.id ?? landed);
  store.known.committed = new Set(changes.map(({ path }) => path));
  await awaitUnlocked(`${usersIndex(store)}.lock`);
  await setEntries(git, changes);
  rmSync(commitIndexOf(store), { force: true });
  await git.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"]);
}

export const since = (head: string | null): string[] => (head === null ? ["HEAD"] : ["HEAD", `^${head}`]);

/** The usual case, which takes no process: HEAD is the commit, straight on top of `parent`. */
async function findCommitOn(store: Store, intent: string, parent: string | null): Promise<string | undefined> {
  const [tip, below] = await findObjects(store.git, ["HEAD", "HEAD^"]);
  if (!tip || (below?.id ?? null) !== parent) return undefined;
  if (!(await readMessage(store.git, tip.id)).split("\n").includes(trailerOf(intent))) return undefined;
  await updateUsersIndex(store, parent, tip.id);
  return tip.id;
}

/** Looks among `revisions`, as `git log` takes them. */
export async function findCommit(store: Store, intent: string, revisions: string[]): Promise<string | undefined> {
  const { git } = store;
  const trailer = trailerOf(intent);
  const search = ["-z", "--format=%H %P%n%B", "--fixed-strings", `--grep=${trailer}`, "--ignore-missing"];
  const found = (await git.text(["log", ...search, ...revisions, "--"]))
    .split("\0")
    .map((entry) => entry.split("\n"))
    .find((lines) => lines.includes(trailer));
  const [landed, parent] = found?.[0]?.split(" ") ?? [];
  if (landed && existsSync(commitIndexOf(store)) && landed === (await commitAt(git, "HEAD"))) {
    await updateUsersIndex(store, parent || null, landed);
  }
  return landed;
}
