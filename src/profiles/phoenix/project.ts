import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Source {
  path: string;
  text: string;
}

export const isMixProject = (root: string): boolean => existsSync(join(root, "mix.exs"));

/** The project's folder and, in an umbrella, those of its applications. Paths are from the root. */
export function appFolders(root: string): string[] {
  const apps = entriesOf(root, "apps").map(({ name }) => join("apps", name));
  return [".", ...apps.filter((app) => isMixProject(join(root, app)))];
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

const entriesOf = (root: string, folder: string) =>
  existsSync(join(root, folder)) ? readdirSync(join(root, folder), { withFileTypes: true }) : [];
