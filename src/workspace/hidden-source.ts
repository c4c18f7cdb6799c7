import { existsSync, lstatSync } from "node:fs";
import { basename, join } from "node:path";
import type { Caveat } from "../core/caveats.ts";
import { hiddenSource, isEnvFile } from "../core/file-kinds.ts";
import { MAX_TEXT_BYTES } from "./blobs.ts";
import type { Git } from "./git.ts";
import { readInventory, updateInventory } from "./ignored-files.ts";
import { type ListedFile, listIgnored } from "./ignored-listing.ts";
import { joinFields, splitFields, within } from "./paths.ts";
import { readBytes } from "./private-copies.ts";
import type { Store } from "./store.ts";
import { stage } from "./trees.ts";
import { localOnlyFiles } from "./unseen-writes.ts";
import { handOver } from "./unversioned.ts";
import type { IgnoredReview, Writer } from "./workspace.ts";

const MOST_FILES_READ = 200;
const MOST_NAMED = 10;

/** Follows a snapshot. Source that an agent wrote under an ignore rule joins the private index, and so all snapshots. */
export async function reviewIgnored(store: Store, writer: Writer, changed: string[]): Promise<IgnoredReview> {
  const listed = listIgnored(store);
  const hidden = writer === "agent" ? hiddenAmong(store, listed, changed) : [];
  await stage(store.verbatim, { gone: [], present: hidden });
  for (const path of hidden) store.known.paths.add(path);
  const others = listed.filter(({ path }) => !store.known.paths.has(path));
  const written = updateInventory(store, others, writer).map(({ path }) => path);
  const made = written.length > 0 ? madeByAgents(store, written) : [];
  const rules = await ignoreRules(store.verbatim, hidden.slice(0, MOST_NAMED));
  const caveats: Caveat[] = [...rules].map(([path, rule]) => ({
    kind: "hidden",
    text: `${path} is part of the task's work, and cannot be committed while ${rule} ignores it.`,
  }));
  if (writer === "agent") caveats.push(...handOver(store, written), ...localOnlyFiles(store, made, changed));
  return { caveats, isTreeStale: hidden.length > 0 };
}

function madeByAgents(store: Store, paths: string[]): string[] {
  const { files } = readInventory(store);
  return paths.filter((path) => files.get(path)?.isAgents);
}

function hiddenAmong(store: Store, listed: ListedFile[], changed: string[]): string[] {
  const { files } = readInventory(store);
  const textOf = (path: string) => {
    const file = join(store.repository.root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats && stats.size <= MAX_TEXT_BYTES ? readBytes(file, stats)?.toString() : undefined;
  };
  // What was the user's stays out of snapshots. What an earlier call wrote may only now be needed.
  const isInCheckout = (path: string) => store.checkout && existsSync(join(store.checkout.root, path));
  const agents = listed.filter(({ path }) => (files.get(path)?.isAgents ?? true) && !isInCheckout(path));
  if (agents.length === 0) return [];
  // Prose and lists of what to ignore name files without needing them.
  const lines = changed
    .filter((path) => !basename(path).endsWith("ignore") && !/\.(?:md|rst|adoc)$/.test(path))
    .slice(0, MOST_FILES_READ)
    .flatMap((path) => textOf(path)?.split("\n") ?? []);
  const texts = agents.flatMap((file) => {
    const text = textOf(file.path);
    return text === undefined ? [] : { ...file, text };
  });
  const isExposed = within(store.known.exposed);
  const exposed = agents
    .map(({ path }) => path)
    .filter((path) => isExposed(path) && files.get(path)?.copy && !isEnvFile(path));
  return [...new Set([...hiddenSource(texts, lines), ...exposed])];
}

/** For each of the paths that a rule ignores, that rule and where it stands. */
export async function ignoreRules(git: Git, paths: string[]): Promise<Map<string, string>> {
  const rules = new Map<string, string>();
  if (paths.length === 0) return rules;
  const input = joinFields(paths.map((path) => `./${path}`));
  const fields = splitFields((await git.attempt(["check-ignore", "--no-index", "-vz", "--stdin"], { input })).stdout);
  for (let at = 0; at < fields.length; at += 4) {
    const [file = "", line, pattern = "", path = ""] = fields.slice(at, at + 4);
    const source = file.endsWith("info/exclude") ? ".git/info/exclude" : file;
    if (!pattern.startsWith("!")) rules.set(path.slice(2), `the rule "${pattern}" in ${source}:${line}`);
  }
  return rules;
}
