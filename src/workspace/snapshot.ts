import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { usersIndex } from "./index-file.ts";
import { inspector, isStorable, splitFields, within } from "./paths.ts";
import { stampOf } from "./stamps.ts";
import { readStatus, trackedPaths } from "./status.ts";
import type { Store } from "./store.ts";
import { stage } from "./trees.ts";

/**
 * The private index remembers each file's size and times, so only what changed is read.
 * A file that it holds stays in it while the file exists: a new ignore rule must not look like a deletion.
 */
export async function snapshot(store: Store): Promise<Tree> {
  const { verbatim, isOwn, repository, artifacts = [], known } = store;
  const index = join(store.dir, "index");
  const isInherited = known.captured === undefined && existsSync(index);
  // Now and then git may write down the times of files that were only touched, so as not to read them each time.
  const { stale, untracked, passedOver } = await readStatus(
    store,
    isInherited ? verbatim.with({ GIT_OPTIONAL_LOCKS: "1" }) : verbatim,
  );
  const forced = await known.forced.get([stampOf(usersIndex(store)), ...passedOver].join("\0"), async () =>
    passedOver.length > 0 ? (await trackedPaths(store)).filter(within(passedOver)) : [],
  );
  const captured = isInherited ? splitFields(await verbatim.bytes(["ls-files", "-z"])) : [];

  const inspect = inspector(repository.root);
  const belongs = (path: string) => !isOwn(path) && isStorable(inspect(path));
  await stage(verbatim, {
    gone: [...captured.filter(isOwn), ...stale.filter((path) => !belongs(path))],
    present: [...stale, ...untracked, ...forced, ...artifacts].filter(belongs),
  });
  if (known.captured?.stamp !== stampOf(index)) {
    const tree = await verbatim.text(["write-tree"]);
    known.captured = { tree, stamp: stampOf(index) };
  }
  return known.captured.tree;
}

/** The private index is only a cache. It is of no use once damaged, or once `git gc` took objects that it names. */
export async function dropBrokenIndex({ verbatim, dir }: Store): Promise<void> {
  if (!existsSync(join(dir, "index"))) return;
  const { code, stderr } = await verbatim.attempt(["write-tree"]);
  if (code !== 0 && !stderr.includes("index.lock")) rmSync(join(dir, "index"), { force: true });
}
