import { basename, dirname, join, resolve } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { ensureFolder, toolCaches } from "../caches.ts";
import { readIfPresent } from "../disk.ts";
import { userFolders } from "../environment.ts";
import type { Access, Environment } from "../supervisor-types.ts";
import { credentialStores } from "./credentials.ts";
import { inOrder, isWithin, type PathRule, realPathOf } from "./rules.ts";

export interface SandboxOptions {
  /** Paths are absolute, from `~`, or from the repository's root. */
  settings: Record<"write" | "read" | "hide" | "env", readonly string[]>;
  repository: { root: string; gitDir: string; commonDir: string };
  env: Environment;
  /** The folders under a git folder where pawl keeps copies of ignored files, which may be hidden ones. */
  copiesIn(gitDir: string): string[];
}

type WorkingTree = Pick<SandboxOptions["repository"], "root" | "gitDir">;

const rules = (mode: PathRule["mode"], paths: readonly string[] = []): PathRule[] =>
  paths.map((path) => ({ path, mode }));

/** Gives the rules for a program that starts in `cwd`. Makes the folders that the settings allow, if they are missing. */
export function sandboxPolicy({ settings, repository, env, copiesIn }: SandboxOptions, temp: string) {
  const { home } = userFolders(env);
  const resolved = (paths: readonly string[], from = repository.root) =>
    paths.map((path) =>
      resolve(
        from,
        path.replace(/^~(?=\/|$)/, () => home),
      ),
    );
  const unusable = resolved(settings.write).find((path) => !ensureFolder(path));
  if (unusable) {
    throw new PawlError("usage", `sandbox.write: the folder ${unusable} cannot be made.`, "Correct it in pawl.yaml.");
  }
  let caches: string[] | undefined;
  const credentials = credentialStores(env);
  const { commonDir } = repository;
  const checkout = basename(commonDir) === ".git" ? [{ root: dirname(commonDir), gitDir: commonDir }] : [];
  const hiddenIn = ({ root, gitDir }: WorkingTree) =>
    settings.hide.length > 0 ? [...resolved(settings.hide, root), ...copiesIn(gitDir)] : [];

  return (cwd: string, access: Access = {}): PathRule[] => {
    const workspace = workingTreeAt(realPathOf(cwd), repository);
    caches ??= toolCaches(env);
    const own = [...(access.write ?? []), ...(access.read ?? [])];
    for (const folder of access.write ?? []) if (folder.endsWith("/")) ensureFolder(folder);
    const others = credentials.filter((store) => !own.some((path) => isWithin(store, path)));
    return inOrder([
      ...rules("write", [temp, ...caches]),
      ...rules("hide", others),
      ...rules("read", resolved(settings.read)),
      ...rules("write", resolved(settings.write)),
      ...rules("read", [commonDir]),
      ...(workspace ? workspaceRules(workspace, commonDir, access) : []),
      ...rules("write", access.write),
      ...rules("read", access.read),
      ...rules("hide", [...checkout, repository, workspace ?? repository].flatMap(hiddenIn)),
    ]);
  };
}

function workspaceRules({ root, gitDir }: WorkingTree, commonDir: string, access: Access): PathRule[] {
  return [
    ...rules(access.readOnlyWorkspace ? "read" : "write", [root]),
    // In a linked worktree `.git` is a file that says where git's folder is.
    ...rules("read", [join(root, ".git")]),
    ...(access.writesGit
      ? [
          ...rules("write", [commonDir, gitDir]),
          ...rules("read", [join(commonDir, "worktrees"), join(commonDir, "pawl"), join(gitDir, "pawl")]),
        ]
      : []),
  ];
}

/** The checkout or the linked worktree that holds `dir`. A submodule or a nested repository is a part of it. */
function workingTreeAt(dir: string, repository: SandboxOptions["repository"]): WorkingTree | undefined {
  if (dir === repository.root) return repository;
  const target = /^gitdir: (.*)/.exec(readIfPresent(join(dir, ".git")) ?? "")?.[1];
  const gitDir = target && realPathOf(resolve(dir, target));
  if (gitDir && dirname(gitDir) === join(repository.commonDir, "worktrees")) return { root: dir, gitDir };
  return dir === dirname(dir) ? undefined : workingTreeAt(dirname(dir), repository);
}
