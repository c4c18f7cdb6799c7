import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { makeFolder, readIfPresent, writeDurably } from "../system/disk.ts";
import { throughShells } from "../system/launcher.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Git } from "./git.ts";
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
  };
}

/** `info/attributes` outranks every `.gitattributes`, and only a git folder of our own lets us write one. */
const NO_CONVERSION = "* -text -eol -filter -ident !working-tree-encoding !diff\n";
/** The settings that describe the disk and the object store. */
const INHERITED =
  "^(core\\.(filemode|symlinks|ignorecase|precomposeunicode|sharedrepository)|extensions\\.objectformat)$";
const EXCLUDES_FILE = /^core\.excludesfile (.*)\n?/gm;

export async function openStore(
  place: Pick<Store, "repository" | "env" | "dir" | "refPrefix" | "artifacts">,
  own: readonly string[],
): Promise<Store> {
  const { repository, env, dir } = place;
  const git = gitOf(repository, env, throughShells);
  const [found, emptyTree] = await Promise.all([
    git.lookUp(["config", "--get-regexp", `${INHERITED}|^core\\.excludesfile$`]),
    writeTree(git, {}),
  ]);
  const excludesFile = [...(found ?? "").matchAll(EXCLUDES_FILE)].at(-1)?.[1] ?? null;
  const config = `core.repositoryformatversion 1\n${found?.replace(EXCLUDES_FILE, "") ?? ""}\n`
    .replace(/^(\S+) /gm, "$1 = ")
    .replace(/^(\w+)\./gm, "[$1]\n");
  const files = { HEAD: "ref: refs/heads/unused\n", config, "info/attributes": NO_CONVERSION };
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
      GIT_OBJECT_DIRECTORY: env.GIT_OBJECT_DIRECTORY ?? join(repository.commonDir, "objects"),
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_PARAMETERS: undefined,
    },
    // The private index is only a cache, and is not synced.
    { "core.fsync": "committed,reference", ...(excludesFile !== null && { "core.excludesFile": excludesFile }) },
  );
  const known = {
    standing: new Memo<GitState>(),
    entries: new Memo<Buffer>(),
    forced: new Memo<string[]>(),
    tips: new Map(),
  };
  return { ...place, emptyTree, isOwn: within(own), git, verbatim, known };
}

/** A status lists all that the index has and HEAD lacks, so the private HEAD follows the user's. */
export function followHead({ dir }: Store, commit: string): void {
  writeFileSync(join(dir, "HEAD"), `${commit}\n`);
}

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
