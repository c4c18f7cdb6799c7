import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { readIfPresent } from "../system/disk.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Git } from "./git.ts";
import { copyIndex } from "./index-file.ts";
import { inspector, isStorable, joinFields, splitFields, within } from "./paths.ts";
import { gitOf, type Repository } from "./repository.ts";
import { objectsOf } from "./store.ts";

export interface WorkingFiles {
  repository: Repository;
  /** The `dir` of the workspace that takes their snapshots. */
  dir: string;
  own: readonly string[];
}

/**
 * Lends the working files as a tree, and a git that can read it. It is safe beside a run, and writes nothing to the
 * repository: the index and the new objects are temporary. Where no snapshot was ever taken there is no tree.
 */
export async function withUnsavedTree<Result>(
  { repository, dir, own }: WorkingFiles,
  env: Environment,
  use: (git: Git, tree?: Tree) => Promise<Result>,
): Promise<Result> {
  const privateDir = join(dir, "git");
  if (!existsSync(join(privateDir, "index"))) return use(gitOf(repository, env));
  const scratch = mkdtempSync(join(tmpdir(), "pawl-diff-"));
  try {
    mkdirSync(join(scratch, "objects"));
    copyIndex(join(privateDir, "index"), join(scratch, "index"));
    const shared = [JSON.stringify(objectsOf({ env, repository })), env.GIT_ALTERNATE_OBJECT_DIRECTORIES];
    const git = gitOf(repository, env).with({
      GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: shared.filter(Boolean).join(delimiter),
    });
    const verbatim = git.with(
      { GIT_DIR: privateDir, GIT_COMMON_DIR: undefined, GIT_INDEX_FILE: join(scratch, "index") },
      { "core.fsync": "none", "core.compression": "1", "core.splitIndex": "false" },
    );
    const isLeftOut = within([...own, ...JSON.parse(readIfPresent(join(privateDir, "ignored.json")) ?? "[]")]);
    const list = async (...flags: string[]) => splitFields(await verbatim.bytes(["ls-files", "-z", ...flags]));
    const [stale, untracked] = await Promise.all([list("--modified"), list("--others", "--exclude-standard")]);
    const inspect = inspector(repository.root);
    const paths = [...stale, ...untracked.filter((path) => !isLeftOut(path))];
    const update = (flags: string[], chosen: string[]) =>
      verbatim.bytes(["update-index", ...flags, "-z", "--stdin"], { input: joinFields(chosen) });
    await update(["--force-remove"], stale);
    // With --remove, a file that the agent has deleted since it was listed is no error.
    await update(
      ["--add", "--remove", "--replace"],
      paths.filter((path) => isStorable(inspect(path))),
    );
    return await use(withoutCoprocesses(git), await verbatim.text(["write-tree"]));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A long-lived git process would outlast the objects that it reads. */
const withoutCoprocesses = (git: Git): Git => ({
  ...git,
  converse: async (args, input, end) => (await git.bytes(args, { input })).subarray(0, -end.length),
});
