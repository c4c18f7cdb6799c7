import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../system/supervisor-types.ts";
import { type Git, gitIn } from "./git.ts";
import { gitInside, isNested } from "./nested.ts";
import { parentsOf, splitFields } from "./paths.ts";
import { commitAt } from "./repository.ts";
import type { Store } from "./store.ts";
import type { Difference } from "./trees.ts";

/** The commit that an index records for each submodule, among these paths or all. */
export async function recordedCommits(git: Git, paths: string[] = []): Promise<Map<string, string>> {
  const entries = splitFields(await git.bytes(["--literal-pathspecs", "ls-files", "-z", "--stage", "--", ...paths]));
  const links = entries.flatMap((entry) => /^160000 (\w+) \d\t(.*)$/s.exec(entry)?.slice(1, 3).join(" ") ?? []);
  return new Map(links.map((link) => [link.slice(link.indexOf(" ") + 1), link.slice(0, link.indexOf(" "))]));
}

/** The paths that `.gitmodules` names, which may be new to the index. */
export async function declaredSubmodules({ git, repository }: Store): Promise<string[]> {
  const file = join(repository.root, ".gitmodules");
  if (!existsSync(file)) return [];
  const { stdout } = await git.attempt(["config", "--file", file, "-z", "--get-regexp", "^submodule\\..*\\.path$"]);
  return splitFields(stdout).map((entry) => entry.slice(entry.indexOf("\n") + 1));
}

/** Whether a remote has the commit at HEAD, as far as this clone knows. Only then can another clone check it out. */
export async function isPublished(git: Git): Promise<boolean> {
  const query = ["for-each-ref", "--count=1", "--contains", "HEAD", "refs/remotes", "refs/tags"];
  return (await git.attempt(query)).stdout.length > 0;
}

const nestedAmong = (store: Store, paths: string[]) =>
  [...new Set(paths.flatMap(parentsOf))].filter((folder) => isNested(store, folder));

/** The submodules that hold some of the paths, and are gone or stand at a published commit that is not recorded. */
export async function movedSubmodules(store: Store, paths: string[]): Promise<Difference[]> {
  const nested = nestedAmong(store, paths);
  const isGone = (folder: string) => !existsSync(join(store.repository.root, folder));
  const gone = paths.includes(".gitmodules") ? [...new Set(paths.flatMap(parentsOf))].filter(isGone) : [];
  if (nested.length + gone.length === 0) return [];
  const [declared, recorded] = await Promise.all([declaredSubmodules(store), recordedCommits(store.git)]);
  const moved: Difference[] = [];
  for (const [path, id] of [...recorded].filter(([folder]) => gone.includes(folder) && !declared.includes(folder)))
    moved.push({ path, before: { mode: "160000", id }, after: { mode: "000000", id: "0".repeat(id.length) } });
  for (const path of nested.filter((folder) => declared.includes(folder))) {
    const git = gitInside(store, path);
    const id = await commitAt(git, "HEAD");
    if (!id || id === recorded.get(path) || !(await isPublished(git))) continue;
    moved.push({ path, before: { mode: "160000", id: recorded.get(path) ?? "" }, after: { mode: "160000", id } });
  }
  return moved;
}

/** After a restore, a submodule whose files are again those of the recorded commit goes back to it. */
export async function returnSubmodules(store: Store, restored: string[]): Promise<void> {
  const nested = nestedAmong(store, restored);
  for (const [path, commit] of nested.length > 0 ? await recordedCommits(store.git, nested) : []) {
    const git = gitInside(store, path);
    const head = isNested(store, path) && (await commitAt(git, "HEAD"));
    if (!head || head === commit || (await git.attempt(["diff", "--quiet", commit, "--"])).code !== 0) continue;
    await git.bytes(["update-ref", `refs/pawl/moved/${head}`, head]);
    await git.bytes(["update-ref", "--no-deref", "HEAD", commit]);
    await git.bytes(["read-tree", "--reset", commit]);
  }
}

/** Gives a new worktree the submodules that the checkout has, cloned from there, so that it takes no network. */
export async function copySubmodules(from: string, to: string, env: Environment): Promise<void> {
  if (!existsSync(join(to, ".gitmodules"))) return;
  const gitAt = (folder: string) =>
    gitIn(folder, { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined });
  for (const [path, commit] of await recordedCommits(gitAt(to))) {
    const [source, target] = [join(from, path), join(to, path)];
    if (!existsSync(join(source, ".git")) || existsSync(join(target, ".git"))) continue;
    await gitAt(to).bytes(["clone", "--quiet", "--no-checkout", "--", source, target]);
    const git = gitAt(target);
    await git.attempt(["fetch", "--quiet", "--prune", "--update-shallow", "origin", "+refs/remotes/*:refs/remotes/*"]);
    const url = await gitAt(source).lookUp(["config", "remote.origin.url"]);
    if (url) await git.bytes(["config", "remote.origin.url", url]);
    if ((await git.attempt(["cat-file", "-e", commit])).code !== 0)
      await git.attempt(["fetch", "--quiet", "origin", commit]);
    await git.bytes(["checkout", "--quiet", "--detach", commit]);
    await copySubmodules(source, target, env);
  }
}
