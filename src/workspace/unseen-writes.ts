import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Caveat, listOf } from "../core/caveats.ts";
import { isDisposable, isEnvFile, isKeyFile } from "../core/file-kinds.ts";
import { gitIn } from "./git.ts";
import { inspector, splitFields } from "./paths.ts";
import type { Store } from "./store.ts";

// What an agent writes that no commit can hold, though the checks may pass only because it is there.

const NEEDED = "If the checks need that, they fail in a fresh clone.";
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_STEP_MS = 10;

/** After a call, given the ignored files that it made and the other paths that it changed. */
export function localOnlyFiles({ repository: { root } }: Store, ignored: string[], changed: string[]): Caveat[] {
  const inspect = inspector(root);
  const secrets = ignored.filter((path) => isEnvFile(path) || isKeyFile(path) || /\.(?:pem|key)$/.test(path));
  const leavesRepository = (path: string) => {
    const target = readlinkSync(join(root, path));
    return target.startsWith("/") || !`${resolve(root, dirname(path), target)}/`.startsWith(`${root}/`);
  };
  const links = changed.filter((path) => inspect(path)?.isSymbolicLink() && leavesRepository(path));
  return [
    ...caveatOf(secrets, `An agent wrote the ignored ${listOf(secrets)}, which is never committed. ${NEEDED}`),
    ...caveatOf(links, `An agent made ${listOf(links)} a link to a path of this machine. ${NEEDED}`),
  ];
}

/** Each of these takes a walk of the whole tree, so it is looked for once, when the work is done. */
export async function unseenWrites(store: Store, isInWorktree: boolean): Promise<Caveat[]> {
  if (store.known.agentTimes.length === 0) return [];
  const [folders, strays] = await Promise.all([emptyFolders(store), isInWorktree ? writtenInCheckout(store) : []]);
  return [
    ...caveatOf(folders, `An agent made the empty folder ${listOf(folders)}, which git cannot commit. ${NEEDED}`),
    ...caveatOf(
      strays,
      `${listOf(strays)} changed in your checkout while an agent worked in the worktree. That is your edit, or the agent wrote there by an absolute path. It is not on this branch.`,
    ),
  ];
}

async function emptyFolders(store: Store): Promise<string[]> {
  const { git, repository, isOwn } = store;
  const untracked = splitFields(await git.bytes(["ls-files", "-z", "--others", "--directory", "--exclude-standard"]));
  return untracked.filter((path) => {
    const folder = join(repository.root, path);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats?.isDirectory() || path.startsWith(".") || isOwn(path) || isDisposable(path)) return false;
    return isInCall(store, stats.birthtimeMs || stats.ctimeMs) && holdsNoFile(folder);
  });
}

const holdsNoFile = (folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).every(
    (each) => each.isDirectory() && holdsNoFile(join(folder, each.name)),
  );

async function writtenInCheckout(store: Store): Promise<string[]> {
  const { commonDir } = store.repository;
  if (basename(commonDir) !== ".git") return [];
  const root = dirname(commonDir);
  const query = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
  const inspect = inspector(root);
  return splitFields((await gitIn(root, store.env).attempt(query)).stdout).filter(
    (path) => !isDisposable(path) && !store.isOwn(path) && isInCall(store, inspect(path)?.ctimeMs ?? 0),
  );
}

const isInCall = ({ known }: Store, time: number) =>
  known.agentTimes.some(({ from, to }) => time >= from - CLOCK_STEP_MS && time <= to);

const caveatOf = (paths: string[], text: string): Caveat[] => (paths.length > 0 ? [{ kind: "ignored", text }] : []);
