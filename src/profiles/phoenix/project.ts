import { type Dirent, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mayHoldProject } from "../find-projects.ts";

export interface Source {
  path: string;
  text: string;
}

export const isMixProject = (root: string): boolean => existsSync(join(root, "mix.exs"));

/** The Mix projects at the root or up to two folders down, and the applications of each umbrella. */
export function appFolders(root: string): string[] {
  const inside = (folder: string) =>
    entriesOf(root, folder)
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(folder, name))
      .filter((path) => mayHoldProject(`${path}/`));
  const search = (folder: string, depth: number): string[] => {
    if (!isMixProject(join(root, folder)))
      return depth > 0 ? inside(folder).flatMap((each) => search(each, depth - 1)) : [];
    return [folder, ...inside(join(folder, "apps")).flatMap((app) => search(app, 0))];
  };
  return search(".", 2);
}

/** The Elixir files under these folders of each application. */
export function sourcesUnder(root: string, ...folders: string[]): Source[] {
  return appFolders(root)
    .flatMap((app) => folders.flatMap((folder) => elixirFiles(root, join(app, folder))))
    .sort()
    .map((path) => ({ path, text: readCode(root, path) }));
}

/** A file's code, or nothing if it is absent. */
export const readCode = (root: string, path: string): string =>
  existsSync(join(root, path)) ? codeOf(readFileSync(join(root, path), "utf8")) : "";

/** Drops heredocs and comments, whose examples look like code. Strings are matched so that a `#` in one stays. */
export const codeOf = (text: string): string =>
  text.replace(/"""[\s\S]*?"""|("(?:[^"\\\n]|\\.)*")|#.*/g, (_, string = "") => string);

/** Each module with the code up to the next one. A nested module has the name that it was written with. */
export function modulesIn(code: string): { name: string; code: string }[] {
  return code.split(/^(?=[ \t\uFEFF]*defmodule\s)/m).flatMap((part) => {
    const name = /^\s*defmodule\s+([A-Z][\w.]*)/.exec(part)?.[1];
    return name ? { name, code: part } : [];
  });
}

function elixirFiles(root: string, folder: string): string[] {
  return entriesOf(root, folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return elixirFiles(root, path);
    return entry.isFile() && /\.exs?$/.test(path) ? path : [];
  });
}

/** Nothing for a folder that is absent or closed to us, as a database's data folder may be. */
function entriesOf(root: string, folder: string): Dirent[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch {
    return [];
  }
}
