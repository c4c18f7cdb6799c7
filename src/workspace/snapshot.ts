import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { inspector, isStorable, splitFields } from "./paths.ts";
import { readStatus } from "./status.ts";
import type { Store } from "./store.ts";
import { stage } from "./trees.ts";

/**
 * The private index remembers each file's size and times, so only what changed is read.
 * A file that it holds stays in it while the file exists: a new ignore rule must not look like a deletion.
 */
export async function snapshot(store: Store): Promise<Tree> {
  const { verbatim, isOwn, repository } = store;
  const list = async (...args: string[]) => splitFields(await verbatim.bytes(args));
  const [{ tracked, untracked }, captured, stale] = await Promise.all([
    readStatus(store),
    list("ls-files", "-z"),
    list("diff-files", "-z", "--name-only"),
  ]);
  const known = new Set(captured);
  const unknown = [...new Set([...tracked, ...untracked, ...(store.artifacts ?? [])])].filter(
    (path) => !known.has(path),
  );
  const inspect = inspector(repository.root);
  const belongs = (path: string) => !isOwn(path) && isStorable(inspect(path));
  await stage(verbatim, {
    gone: [...captured.filter(isOwn), ...stale.filter((path) => !belongs(path))],
    present: [...stale, ...unknown].filter(belongs),
  });
  return verbatim.text(["write-tree"]);
}

/** The private index is only a cache. It is of no use once damaged, or once `git gc` took objects that it names. */
export async function dropBrokenIndex({ verbatim, dir }: Store): Promise<void> {
  const { code, stderr } = await verbatim.attempt(["write-tree"]);
  if (code !== 0 && !stderr.includes("index.lock")) rmSync(join(dir, "index"), { force: true });
}
