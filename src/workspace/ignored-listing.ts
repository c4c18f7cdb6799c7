import { existsSync, readdirSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf, type IgnoredFile, isDisposable, isSourceName, stemOf } from "../core/file-kinds.ts";
import { inspector, isStorable, onDisk } from "./paths.ts";
import type { Store } from "./store.ts";

/** A folder with more than this is data or packages, and is looked at no further. */
const MOST_IN_FOLDER = 1000;
const MOST_IN_ALL = 10_000;
const MANIFEST =
  /^(?:package\.json|Cargo\.toml|pyproject\.toml|setup\.py|mix\.exs|go\.mod|Gemfile|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|CMakeLists\.txt|Makefile|.*\.csproj)$/;

export type ListedFile = IgnoredFile & { stats: Stats };

/** The ignored files as of the last snapshot, less caches, logs and dependencies. */
export function listIgnored(store: Store): ListedFile[] {
  const { root } = store.repository;
  const { ignored, paths } = store.known;
  const inspect = inspector(root);
  const listed: ListedFile[] = [];
  let twins: Set<string> | undefined;
  // Files come first, so that `.env` is never past the limit.
  for (const entry of ignored.toSorted((one, other) => Number(one.endsWith("/")) - Number(other.endsWith("/")))) {
    if (listed.length >= MOST_IN_ALL || store.isOwn(entry) || isDisposable(entry)) continue;
    const isFolder = entry.endsWith("/");
    const topFolder =
      isFolder && isProject(join(root, dirname(entry)), root) ? fileNameOf(entry.slice(0, -1)) : undefined;
    for (const path of isFolder ? filesUnder(store, entry) : [entry]) {
      const stats = inspect(path);
      if (!stats || !isStorable(stats) || paths.has(path) || store.isOwn(path)) continue;
      twins ??= twinsAmong(paths);
      // Deeper down, as in `src/lib/`, a shared stem such as `index` is chance.
      const key = topFolder ? stemOf(path) : `${dirname(path)}/${stemOf(path)}`;
      listed.push({ path, topFolder, hasTwin: isSourceName(path) && twins.has(key), stats });
    }
  }
  return listed;
}

const isProject = (folder: string, root: string) =>
  folder === root || namesIn(Buffer.from(folder)).some(({ name }) => MANIFEST.test(name));

/** The stems of the files that get compiled, alone and with their folder. */
function twinsAmong(paths: Set<string>): Set<string> {
  const compiled = [...paths].filter((path) => /\.(?:[cm]?tsx?|jsx|coffee|s[ac]ss|less|proto|pyx)$/.test(path));
  return new Set(compiled.flatMap((path) => [stemOf(path), `${dirname(path)}/${stemOf(path)}`]));
}

function filesUnder({ repository: { root }, known }: Store, top: string): string[] {
  const files: string[] = [];
  const folders = known.crowded.has(top) ? [] : [top];
  for (const folder of folders) {
    if (existsSync(onDisk(root, `${folder}.git`))) continue;
    for (const entry of namesIn(onDisk(root, folder))) {
      const path = `${folder}${entry.name}${entry.isDirectory() ? "/" : ""}`;
      if (!isDisposable(path)) (entry.isDirectory() ? folders : files).push(path);
    }
    if (files.length + folders.length <= MOST_IN_FOLDER) continue;
    known.crowded.add(top);
    return [];
  }
  return files;
}

/** An ignored folder may be another user's, such as a database's. */
function namesIn(folder: Buffer) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
