import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readIfPresent } from "../system/disk.ts";
import { type Git, gitIn } from "./git.ts";
import { parentsOf, splitFields } from "./paths.ts";
import type { Store } from "./store.ts";

// Submodules and nested repositories. A snapshot holds their files as plain files, and never their `.git`.

const dotGitOf = ({ repository }: Store, folder: string) => join(repository.root, folder, ".git");
const parkedIn = (dir: string, folder: string) => join(dir, "nested", encodeURIComponent(folder));

/** A linked worktree of this repository is someone else's place of work, wherever it lies. */
export function isNested(store: Store, folder: string): boolean {
  const dotGit = dotGitOf(store, folder);
  if (!existsSync(dotGit)) return false;
  const target = /^gitdir: (.*)/.exec(readIfPresent(dotGit) ?? "")?.[1];
  return target === undefined || !existsSync(join(resolve(dirname(dotGit), target), "commondir"));
}

/** The nested repositories that hold a path, outermost first. */
export const repositoriesOf = (store: Store, path: string): string[] =>
  parentsOf(path).filter((folder) => isNested(store, folder));

export function gitInside(store: Store, folder: string): Git {
  const root = join(store.repository.root, folder);
  return gitIn(root, {
    ...store.env,
    GIT_DIR: dotGitOf(store, folder),
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: undefined,
  });
}

/** Once the private index holds one of these files, git's status looks into the folder by itself. */
export async function filesInside(store: Store, folder: string): Promise<string[]> {
  remember(store, folder);
  const { stdout } = await gitInside(store, folder).attempt(
    "ls-files -z --cached --others --exclude-standard --full-name".split(" "),
  );
  return splitFields(stdout).map((path) => `${folder}/${path}`);
}

/** A submodule's `.git` only points into this repository's, so a copy of it is enough to bring the submodule back. */
export function remember(store: Store, folder: string): void {
  store.known.nested.add(folder);
  if (!store.checkout && lstatSync(dotGitOf(store, folder)).isFile())
    cpSync(dotGitOf(store, folder), vacate(parkedIn(store.dir, folder)));
}

/** What is staged, modified or untracked in a nested repository. */
export async function uncommittedInside(store: Store, folder: string): Promise<string[]> {
  if (!isNested(store, folder)) return [];
  const status = "status --porcelain -z --untracked-files=all --no-renames".split(" ");
  const { stdout } = await gitInside(store, folder).attempt(status);
  return splitFields(stdout).map((entry) => `${folder}/${entry.slice(3)}`);
}

/** When a restore has removed all the files of a repository, its `.git` is put aside. True if its folder can go. */
export function parkIfEmpty(store: Store, folder: string): boolean {
  const dotGit = dotGitOf(store, folder);
  if (!isNested(store, folder) || readdirSync(dirname(dotGit)).length !== 1) return false;
  const parked = vacate(parkedIn(store.dir, folder));
  cpSync(dotGit, parked, { recursive: true, verbatimSymlinks: true });
  rmSync(dotGit, { recursive: true });
  // git takes a submodule that has no folder for one that was removed.
  return lstatSync(parked).isDirectory();
}

/** The reverse, for the repositories that hold the files which a restore has written. */
export function unpark(store: Store, written: string[]): void {
  if (!existsSync(join(store.dir, "nested"))) return;
  for (const folder of new Set(written.flatMap(parentsOf))) {
    const [parked, dotGit] = [parkedIn(store.dir, folder), dotGitOf(store, folder)];
    if (!existsSync(parked) || existsSync(dotGit)) continue;
    cpSync(parked, dotGit, { recursive: true, verbatimSymlinks: true });
    if (lstatSync(parked).isDirectory()) rmSync(parked, { recursive: true });
    store.known.nested.add(folder);
  }
}

/** Leaves the `.git` of each repository here where a restore in another workspace will find it. */
export function copyGitFolders(store: Store, dir: string): void {
  for (const folder of store.known.nested) {
    const dotGit = dotGitOf(store, folder);
    if (!lstatSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) continue;
    cpSync(dotGit, vacate(parkedIn(dir, folder)), { recursive: true, verbatimSymlinks: true });
  }
}

/** A folder that is in the way holds commits, so it gets another name. */
function vacate(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) renameSync(path, `${path}.${Date.now()}`);
  else rmSync(path, { force: true });
  return path;
}
