import { join } from "node:path";
import { readIfPresent, writeDurably } from "../ledger/disk.ts";
import { inspector, parentsOf, splitFields, within } from "./paths.ts";
import type { Store } from "./store.ts";

export interface Status {
  tracked: string[];
  /** The tracked paths that are staged, modified or deleted. */
  changed: string[];
  /** Neither ignored nor in a nested repository. */
  untracked: string[];
}

const STATUS = "status --porcelain -z --untracked-files=all --ignored=matching --ignore-submodules=all --no-renames";

export async function readStatus(store: Store): Promise<Status> {
  const list = async (command: string) => splitFields(await store.git.bytes(command.split(" ")));
  const [entries, tracked] = await Promise.all([list(STATUS), list("ls-files -z")]);
  const marked = (mark: RegExp) => entries.filter((entry) => mark.test(entry)).map((entry) => entry.slice(3));
  const isIgnored = within(await rememberIgnored(store, marked(/^!/), tracked));
  // With every untracked file listed, git names a folder only if it is a repository.
  const untracked = marked(/^\?/).filter((path) => !path.endsWith("/") && !isIgnored(path));
  return { tracked, changed: marked(/^[^!?]/), untracked };
}

export async function uncommitted(store: Store): Promise<string[]> {
  const { changed, untracked } = await readStatus(store);
  return [...new Set([...changed, ...untracked])];
}

/**
 * An edit of `.gitignore` must not expose `.env`, so what was once ignored stays so until it is tracked or gone.
 * That does not go for what a snapshot held before the rule came: it is work, and must still reach a commit.
 */
async function rememberIgnored({ dir, repository, verbatim }: Store, ignored: string[], tracked: string[]) {
  const file = join(dir, "ignored.json");
  const saved = readIfPresent(file) ?? "[]";
  const current = new Set(ignored);
  const inspect = inspector(repository.root);
  const remembered: string[] = JSON.parse(saved);
  let exposed = remembered.filter((path) => !current.has(path) && inspect(path.replace(/\/$/, "")));
  if (exposed.length > 0) {
    const known = [...tracked, ...splitFields(await verbatim.bytes(["ls-files", "-z"]))];
    const adopted = new Set(known.flatMap((path) => [path, ...parentsOf(path).map((parent) => `${parent}/`)]));
    exposed = exposed.filter((path) => !adopted.has(path));
  }
  const all = [...ignored, ...exposed].sort();
  if (JSON.stringify(all) !== saved) writeDurably(file, JSON.stringify(all));
  return all;
}
