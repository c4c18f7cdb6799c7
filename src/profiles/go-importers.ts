import { posix } from "node:path";
import { foldersAbove } from "./project.ts";

/** Imports come before any other declaration. */
const FIRST_DECLARATION = /^(func|type|var|const)\b/m;

/** These packages, those that import them however indirectly, and those whose tests import any of them. */
export function withImporters(
  folders: readonly string[],
  files: readonly string[],
  read: (path: string) => string,
): string[] {
  if (folders.length === 0) return [];
  const modules = new Map(
    files
      .filter((path) => posix.basename(path) === "go.mod")
      .map((path) => [posix.dirname(path), /^module\s+"?([^\s"]+)/m.exec(read(path))?.[1]]),
  );
  const importPath = (dir: string) => {
    const home = [dir, ...foldersAbove(dir)].find((each) => modules.has(each)) ?? ".";
    return posix.join(modules.get(home) ?? "", posix.relative(`/${home}`, `/${dir}`));
  };
  const importers = new Map<string, string[]>();
  for (const path of files.filter((each) => each.endsWith(".go"))) {
    const [head = ""] = read(path).split(FIRST_DECLARATION, 1);
    for (const [, imported = ""] of head.matchAll(/"([^"\s]+)"/g)) {
      if (!importers.get(imported)?.push(path)) importers.set(imported, [path]);
    }
  }

  const changed = new Set(folders);
  const tested = new Set<string>();
  for (const dir of changed) {
    for (const path of importers.get(importPath(dir)) ?? []) {
      (path.endsWith("_test.go") ? tested : changed).add(posix.dirname(path));
    }
  }
  return [...new Set([...changed, ...tested])];
}
