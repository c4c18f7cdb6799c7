import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { type Caveat, listOf } from "../core/caveats.ts";
import { readIfPresent, removeIfPresent } from "../system/disk.ts";
import { splitFields, within } from "./paths.ts";
import { type Copy, idOf, readBytes, setAside, takeCopy, writeCopy } from "./private-copies.ts";
import { keptFolderOf, type Store } from "./store.ts";

/** The files that say how git commits, as they were before any agent that is now at work. */
interface Baseline {
  folder: string;
  copies: [file: string, Copy][];
}

/** All the worktrees of a repository share these files, so the agents that work at once share a baseline. */
const open = new Map<string, { baseline: Baseline; holders: Set<string>; unreported: Caveat[] }>();

/** What git's own commands write when a branch, a remote or a submodule is added. None changes how a commit is made. */
const BOOKKEEPING = /^(?:branch|submodule|lfs)\./;

const recordOf = ({ dir }: Store) => join(dir, "settings-before.json");

function globalFiles({ env }: Store): string[] {
  const home = env.HOME || homedir();
  const usual = [join(home, ".gitconfig"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "git", "config")];
  return (env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : usual).map((file) =>
    existsSync(file) ? realpathSync(file) : file,
  );
}

/** Hooks that a snapshot holds are the task's change like any other file. */
function localFiles({ repository: { root, commonDir }, hooksPath, known }: Store): string[] {
  const hooks = [join(commonDir, "hooks"), hooksPath ?? []].flat().flatMap((folder) => {
    const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
    return names.filter((name) => !name.endsWith(".sample")).map((name) => join(folder, name));
  });
  const isShared = (file: string) => file.startsWith(`${commonDir}/`) || !file.startsWith(`${root}/`);
  const isIgnored = within(known.ignored);
  const settings = ["config", "config.worktree", "info/exclude", "info/attributes"].map((name) =>
    join(commonDir, name),
  );
  return [...settings, ...hooks.filter((file) => isShared(file) || isIgnored(relative(root, file)))];
}

export function rememberSettings(store: Store): void {
  const { commonDir } = store.repository;
  const shared = open.get(commonDir) ?? { baseline: takeBaseline(store), holders: new Set<string>(), unreported: [] };
  open.set(commonDir, shared);
  shared.holders.add(store.dir);
  writeFileSync(recordOf(store), JSON.stringify(shared.baseline));
}

function takeBaseline(store: Store): Baseline {
  const folder = join(store.repository.commonDir, "pawl", "git-settings");
  const copies = [...localFiles(store), ...globalFiles(store)].flatMap((file): Baseline["copies"] => {
    const copy = takeCopy(folder, file);
    return copy ? [[file, copy]] : [];
  });
  return { folder, copies };
}

/** Ends what `rememberSettings` began, in this run or in one that was killed at `until`. */
export async function restoreSettings(store: Store, scope: Scope): Promise<Caveat[]> {
  const { commonDir } = store.repository;
  const record = readIfPresent(recordOf(store));
  const shared = open.get(commonDir);
  try {
    const caveats = record?.endsWith("}") ? await returnTo(store, JSON.parse(record), scope) : [];
    return [...(shared?.unreported.splice(0) ?? []), ...caveats];
  } finally {
    if (shared?.holders.delete(store.dir) && shared.holders.size === 0) open.delete(commonDir);
    removeIfPresent(recordOf(store));
  }
}

/** Before a commit, for what an agent that is still at work in another worktree has changed. The next to end reports it. */
export async function restoreSharedSettings(store: Store): Promise<void> {
  const shared = open.get(store.repository.commonDir);
  shared?.unreported.push(...(await returnTo(store, shared.baseline, {})));
}

interface Scope {
  /** The user's own settings count only when the agent was seen to write them. */
  isGlobalToo?: boolean;
  until?: number;
}

async function returnTo(store: Store, { folder, copies }: Baseline, { isGlobalToo, until = Infinity }: Scope) {
  const before = new Map(copies);
  const global = globalFiles(store);
  const files = new Set([...before.keys(), ...localFiles(store), ...global]);
  const caveats: Caveat[] = [];
  for (const file of [...files].filter((each) => isGlobalToo || !global.includes(each))) {
    const [copy, stats] = [before.get(file), lstatSync(file, { throwIfNoEntry: false })];
    const bytes = readBytes(file, stats);
    const isSame =
      bytes && copy ? idOf(bytes) === copy.id && ((stats?.mode ?? 0) & 0o777) === copy.mode : !bytes && !copy;
    if (isSame || stats?.isDirectory() || (stats?.ctimeMs ?? 0) > until) continue;
    const isConfig = global.includes(file) || basename(file).startsWith("config");
    const edits = isConfig && copy ? await configEdits(store, join(folder, copy.id), file) : undefined;
    if (edits?.refused.length === 0) continue;

    const aside = bytes && setAside(keptFolderOf(store), basename(file), bytes);
    const draft = `${file}.pawl-draft`;
    rmSync(draft, { force: true });
    if (copy) writeCopy(folder, copy, draft);
    for (const [key, value] of edits?.added ?? [])
      await store.verbatim.attempt(["config", "--file", draft, "--add", key, value]);
    if (copy) renameSync(draft, file);
    else rmSync(file);
    const what = edits
      ? `git's setting ${listOf(edits.refused)}`
      : `${basename(dirname(file))}/${basename(file)} in git's folder`;
    const kept = aside ? ` The changed file is kept as ${aside}` : "";
    caveats.push({ kind: "git", text: `Put back ${what}, which changed while an agent worked.${kept}` });
  }
  return caveats;
}

/** The keys whose change is refused, and the new entries that may stay. Undefined if a file cannot be read. */
async function configEdits({ verbatim }: Store, earlier: string, file: string) {
  const lists = await Promise.all([earlier, file].map((path) => verbatim.attempt(["config", "--file", path, "-lz"])));
  if (lists.some(({ code }) => code !== 0)) return undefined;
  const [was = [], is = []] = lists.map(({ stdout }) => splitFields(stdout));
  const keyOf = (entry: string) => entry.split("\n", 1).join();
  const sectionOf = (entry: string) => keyOf(entry).replace(/[^.]*$/, "");
  const isNewRemote = (entry: string) =>
    /^remote\..+\./.test(keyOf(entry)) && !was.some((old) => sectionOf(old) === sectionOf(entry));
  const mayStay = (entry: string) => BOOKKEEPING.test(entry) || isNewRemote(entry);
  const [added, removed] = [is.filter((entry) => !was.includes(entry)), was.filter((entry) => !is.includes(entry))];
  return {
    refused: [...new Set([...added, ...removed].filter((entry) => !mayStay(entry)).map(keyOf))],
    added: added.filter(mayStay).map((entry) => [keyOf(entry), entry.slice(keyOf(entry).length + 1)] as const),
  };
}
