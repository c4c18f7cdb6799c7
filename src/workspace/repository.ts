import { existsSync, lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PawlError } from "../core/errors.ts";
import { readIfPresent } from "../system/disk.ts";
import { findProgram } from "../system/environment.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { DURABLE, type Git, gitIn, gitOf, type Repository } from "./git.ts";
import { findObject } from "./objects.ts";
import { unfinishedCommands } from "./operations.ts";
import { splitFields } from "./paths.ts";
import { assertUnlocked } from "./unlocked.ts";

export { gitOf, type Repository };

export const IDENTITY_FIX = 'Run: git config --global user.name "Your Name" && git config --global user.email ADDRESS';

/** The working trees found so far, by their root and the `.git` that it had. */
const found = new Map<string, Repository>();

export async function findRepository(cwd: string, env: Environment): Promise<Repository> {
  if (!existsSync(cwd)) throw new PawlError("usage", `The folder ${cwd} does not exist.`);
  const here = realpathSync(cwd);
  const gitFolder = join(here, ".git");
  const dotGit = lstatSync(gitFolder, { throwIfNoEntry: false });
  if (dotGit && isPlain(gitFolder, dotGit, env)) return { root: here, gitDir: gitFolder, commonDir: gitFolder };
  const key = JSON.stringify([here, dotGit?.ino, dotGit?.isFile() && dotGit.ctimeMs, env.GIT_DIR, env.GIT_WORK_TREE]);
  const known = found.get(key);
  if (known && existsSync(known.gitDir)) return known;

  const query = ["rev-parse", "--is-bare-repository", "--show-toplevel", "--git-dir", "--git-common-dir"];
  const { code, stdout, stderr } = await gitIn(here, env).attempt(query);
  const [bare, ...paths] = stdout.toString().split("\n").slice(0, -1);
  if (code !== 0) throw notUsable(cwd, bare === "true", stderr);
  if (paths.length !== 3) throw new PawlError("usage", "The repository's path holds a line break.", "Rename it.");
  const [root = "", gitDir = "", commonDir = ""] = paths.map((path) => realpathSync(resolve(here, path)));
  if (root === here) found.set(key, { root, gitDir, commonDir });
  return { root, gitDir, commonDir };
}

/** Whether git would surely take this `.git` for what it seems. Asking git would be a tenth of a `status`. */
function isPlain(gitDir: string, stats: Stats, env: Environment): boolean {
  const hasVariables = Object.entries(env).some(([name, value]) => value && /^GIT_(?!CONFIG_NOSYSTEM$)/.test(name));
  const isRedirected = hasVariables || existsSync(join(gitDir, "commondir"));
  const isOwn = [stats, statSync(dirname(gitDir))].every(({ uid }) => uid === process.geteuid?.());
  if (!stats.isDirectory() || isRedirected || !isOwn || gitDir.includes("\n") || !findProgram("git", env, "/"))
    return false;
  const config = readIfPresent(join(gitDir, "config")) ?? "";
  return /^\s*bare = false$/m.test(config) && !/worktree/i.test(config) && existsSync(join(gitDir, "HEAD"));
}

function notUsable(cwd: string, isBare: boolean, stderr: string): PawlError {
  if (isBare) return new PawlError("usage", `${cwd} is a bare repository.`, "Run pawl in a clone of it.");
  const trust = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
  if (trust) {
    return new PawlError("usage", `git refuses ${cwd}, because another user owns it.`, `If you trust it: ${trust}`);
  }
  if (stderr.includes("not a git repository (or any")) {
    return new PawlError("usage", `${cwd} is not in a git repository.`, "Go to your project, or run: git init");
  }
  return new PawlError("usage", `git cannot work in ${cwd}: ${stderr}`, "Run pawl among the project's files.");
}

/** Refuses a repository that a person must see to first. Writes nothing. */
export async function assertReady(
  repo: Repository,
  env: Environment,
  { commits, afterCrash }: { commits: boolean; afterCrash?: boolean },
): Promise<void> {
  const [command] = unfinishedCommands(repo.gitDir);
  if (command) {
    const fixes = [`Finish it: git ${command} --continue`, `Or give it up: git ${command} --abort`];
    throw new PawlError("waiting", `A git ${command} is in progress.`, ...fixes);
  }
  const git = gitOf(repo, env);
  // The locks that a killed run leaves are pawl's to remove.
  if (commits && !afterCrash) await assertUnlocked(repo, await branchOf(git));
  const [unmerged, identified] = await Promise.all([
    git.bytes(["ls-files", "-z", "--unmerged"]),
    !commits || hasIdentity(git),
  ]);
  const paths = [...new Set(splitFields(unmerged).map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
  if (paths.length > 0) {
    const message = `There are unresolved conflicts in ${paths.slice(0, 5).join(", ")}.`;
    throw new PawlError("waiting", message, "Resolve them, and mark each file with: git add FILE");
  }
  if (!identified) {
    const otherwise = 'Or set "commit: never" in pawl.yaml.';
    throw new PawlError("waiting", "git has no name and email address to commit with.", IDENTITY_FIX, otherwise);
  }
}

export async function hasIdentity(git: Git): Promise<boolean> {
  const results = await Promise.all(["AUTHOR", "COMMITTER"].map((role) => git.attempt(["var", `GIT_${role}_IDENT`])));
  return results.every(({ code }) => code === 0);
}

export const commitAt = async (git: Git, ref: string): Promise<string | null> =>
  (await findObject(git, ref))?.id ?? null;

export async function branchOf(git: Git): Promise<string | null> {
  const ref = plainHead(git) ?? (await git.lookUp(["symbolic-ref", "--quiet", "HEAD"]));
  return ref?.replace(/^refs\/heads\//, "") ?? null;
}

/** The branch in the file `HEAD`, unless that is the reftable format's placeholder, or an alias of another branch. */
export function plainHead({ repository }: Pick<Git, "repository">): string | undefined {
  const target = (folder: string, name: string) =>
    /^ref: (refs\/heads\/[^.\s]\S*)$/m.exec(readIfPresent(join(folder, name)) ?? "")?.[1];
  const ref = repository && target(repository.gitDir, "HEAD");
  return ref && !target(repository.commonDir, ref) ? ref : undefined;
}

/** Null when HEAD is detached. */
export const currentBranch = (repo: Repository, env: Environment): Promise<string | null> => branchOf(gitOf(repo, env));

/** Creates the branch if need be. Uncommitted work comes along. */
export async function switchBranch(
  repo: Repository,
  env: Environment,
  name: string,
  hooks: Record<string, string> = {},
): Promise<void> {
  const git = gitOf(repo, env);
  if ((await branchOf(git)) === name) return;
  const ref = `refs/heads/${name}`;
  const isPlain = /^\w[\w-]*(\/[\w-]+)*$/.test(name);
  if (!isPlain && (name.startsWith("-") || (await git.attempt(["check-ref-format", ref])).code !== 0)) {
    throw new PawlError("usage", `"${name}" cannot be the name of a git branch.`, "Choose another name.");
  }
  const target = (await commitAt(git, ref)) ? [name] : ["--no-track", "--create", name];
  // Unlike plumbing, this runs the user's hooks, on which tools such as Git LFS rely.
  const { stderr } = await gitIn(repo.root, env, { ...DURABLE, ...hooks }).attempt([
    "switch",
    "--no-overwrite-ignore",
    ...target,
  ]);
  if ((await branchOf(git)) === name) return;
  const fix = "Deal with what git names, then run the same command again.";
  throw new PawlError("waiting", `git cannot switch to the branch ${name}: ${stderr}`, fix);
}
