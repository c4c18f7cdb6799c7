import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import type { FileChange, Tree } from "../core/changes.ts";
import { makeFolder, readIfPresent, writeDurably, writeIfChanged } from "../system/disk.ts";
import { throughShells } from "../system/launcher.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Difference } from "./difference.ts";
import { type Git, UNSYNCED_INDEX } from "./git.ts";
import { writeTree } from "./objects.ts";
import { within } from "./paths.ts";
import { gitOf, type Repository } from "./repository.ts";
import { Memo } from "./stamps.ts";
import type { Stash } from "./stashes.ts";

/** What every part of the workspace works with. */
export interface Store {
  repository: Repository;
  env: Environment;
  /** A folder of pawl's own, inside git's. */
  dir: string;
  /** Ends with a slash. */
  refPrefix: string;
  emptyTree: Tree;
  isOwn(path: string): boolean;
  /** Captured even where git ignores them. */
  artifacts?: readonly string[];
  /** A file that snapshots keep as it first was, because what is written to it is no work: a log, say. */
  isFrozen?(path: string): boolean;
  /** For a job's worktree: the root and the `dir` of the workspace where its work lands. */
  checkout?: { root: string; dir: string };
  /** Where `core.hooksPath` leads. */
  hooksPath?: string;
  /** Git as the user has set it up. */
  git: Git;
  /** Git with the same files and objects, but a private index, and no conversion of what it reads or writes. */
  verbatim: Git;
  /** What need not be asked of git again. */
  known: {
    standing: Memo<GitState>;
    /** The entries of the user's index. */
    entries: Memo<Buffer>;
    /** The tracked paths that are ignored, or in a nested repository. */
    forced: Memo<string[]>;
    /** The tree of the private index. */
    captured?: { tree: Tree; stamp: string };
    /** What pawl last put on each of its refs. */
    tips: Map<string, { commit: string; tree: Tree }>;
    /** All the trees that it has put there. */
    kept: Set<Tree>;
    /** The latest of those trees. */
    lastKept?: Tree;
    /** The files in the private index, and how those stood that this run has put there. */
    paths: Set<string>;
    stamps: Map<string, string>;
    /** The ignored files and folders at the last snapshot, and those of them whose rule is gone. */
    ignored: string[];
    exposed: string[];
    /** The ignored folders that hold too many files to list. */
    crowded: Set<string>;
    /** The submodules and nested repositories. */
    nested: Set<string>;
    /** What the last commit changed. */
    committed: Set<string>;
    /** What each earlier task changed, by the tree after it. */
    work: Map<Tree, { from: Tree; changes: Difference[] }[]>;
    /** The files of the last change that was asked for. */
    fileChanges: Memo<FileChange[]>;
    /** The user's branches and tags when pawl last looked, but for HEAD's. */
    branches: Map<string, string>;
    branchList: Memo<Map<string, string>>;
    /** When agents were at work here in this run. */
    agentTimes: { from: number; to: number }[];
    /** The git commands that the last agent or check ran here. */
    commands: string[];
    /** How long the reflog of HEAD was when pawl last looked. */
    reflogSize?: number;
  };
}

/** `info/attributes` outranks every `.gitattributes`, and only a git folder of our own lets us write one. */
const NO_CONVERSION = "* -text -eol -filter -ident !working-tree-encoding !diff\n";
/** Every address to push to becomes a path that does not exist, and git's error quotes it. */
const NO_PUSH = '[url "/pawl-does-not-let-an-agent-push/"]\n\tpushInsteadOf =\n';
/** The settings that describe the disk and the object store. */
const INHERITED =
  "^(core\\.(filemode|symlinks|ignorecase|precomposeunicode|sharedrepository)|extensions\\.objectformat)$";
const PATHS = /^core\.(excludesfile|hookspath) (.*)\n?/gm;

export async function openStore(
  place: Pick<Store, "repository" | "env" | "dir" | "refPrefix" | "artifacts" | "isFrozen" | "checkout">,
  own: readonly string[],
): Promise<Store> {
  const { repository, env, dir } = place;
  const git = gitOf(repository, env, throughShells);
  const [found, emptyTree] = await Promise.all([
    git.lookUp(["config", "--get-regexp", `${INHERITED}|^core\\.(excludesfile|hookspath)$`]),
    writeTree(git, {}),
  ]);
  // pawl's own git commands turn hooks off, with a value that is listed too.
  const paths = [...(found ?? "").matchAll(PATHS)].filter(([, , value]) => value !== "/dev/null");
  const [excludesFile, hooks] = ["excludesfile", "hookspath"].map(
    (key) => paths.findLast(([, name]) => name === key)?.[2],
  );
  const hooksPath = hooks && resolve(repository.root, hooks.replace(/^~(?=\/)/, env.HOME ?? "~"));
  const config = `core.repositoryformatversion 1\n${found?.replace(PATHS, "") ?? ""}\n`
    .replace(/^(\S+) /gm, "$1 = ")
    .replace(/^(\w+)\./gm, "[$1]\n");
  const files = { HEAD: "ref: refs/heads/unused\n", config, "info/attributes": NO_CONVERSION, "no-push": NO_PUSH };
  makeFolder(join(dir, "refs"));
  for (const [name, text] of Object.entries(files)) {
    if (readIfPresent(join(dir, name)) !== text) writeDurably(join(dir, name), text);
  }
  const exclude = join(dir, "info", "exclude");
  rmSync(exclude, { force: true });
  symlinkSync(join(repository.commonDir, "info", "exclude"), exclude);
  const verbatim = git.with(
    {
      GIT_DIR: dir,
      GIT_COMMON_DIR: undefined,
      GIT_OBJECT_DIRECTORY: objectsOf(place),
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_PARAMETERS: undefined,
    },
    { ...UNSYNCED_INDEX, ...(excludesFile && { "core.excludesFile": excludesFile }) },
  );
  const known: Store["known"] = {
    standing: new Memo<GitState>(),
    entries: new Memo<Buffer>(),
    forced: new Memo<string[]>(),
    fileChanges: new Memo<FileChange[]>(),
    ...{ branches: new Map(), branchList: new Memo(), agentTimes: [] },
    ...{ tips: new Map(), stamps: new Map(), work: new Map(), ignored: [], exposed: [], commands: [] },
    ...{ kept: new Set(), paths: new Set(), crowded: new Set(), nested: new Set(), committed: new Set() },
  };
  return { ...place, emptyTree, hooksPath, isOwn: within(own), git, verbatim, known };
}

/** A status lists all that the index has and HEAD lacks, so the private HEAD follows the user's. */
export function followHead({ dir }: Store, commit: string): void {
  writeIfChanged(join(dir, "HEAD"), `${commit}\n`);
}

export const objectsOf = ({ env, repository }: Pick<Store, "env" | "repository">): string =>
  env.GIT_OBJECT_DIRECTORY ?? join(repository.commonDir, "objects");

/** For files that a person may want back and that no ref can hold. It outlasts every worktree. */
export const keptFolderOf = ({ repository }: Store): string => join(repository.commonDir, "pawl", "kept");

export const scratchOf = ({ dir }: Store): string => join(dir, "scratch");

export async function inScratch<Result>(store: Store, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = join(scratchOf(store), randomUUID());
  mkdirSync(folder, { recursive: true });
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** What an agent's git commands can change, besides the working files. */
export interface GitState {
  head: string | null;
  branch: string | null;
  /** A digest of the index's entries, which unlike its bytes are the same after a `git status`. */
  staged: string;
  stashes: Stash[];
}
