import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { findProgram } from "../system/environment.ts";
import type { Environment } from "../system/supervisor-types.ts";

/** A folder with a manifest. Paths are from that folder. */
export interface Project {
  /** From the repository root, which is `.`. */
  dir: string;
  /** Its files that git does not ignore. */
  files: readonly string[];
  /** The nearest project of the same profile that holds this one. */
  parent: Project | undefined;
  children: Project[];
  /** Sees ignored files too. */
  has(path: string): boolean;
  /** Empty if there is no such file. */
  read(path: string): string;
  hasProgram(name: string): boolean;
}

export interface Repository {
  root: string;
  env: Environment;
  files: readonly string[];
}

/** The projects in these folders, each after the one that holds it. */
export function openProjects({ root, env, files }: Repository, dirs: Iterable<string>): Project[] {
  const projects = new Map<string, Project>();
  for (const dir of [...new Set(dirs)].sort((a, b) => (a === "." || (b !== "." && a < b) ? -1 : 1))) {
    const at = (path: string) => join(root, dir, path);
    const has = (path: string) => existsSync(at(path));
    const prefix = dir === "." ? "" : `${dir}/`;
    const project: Project = {
      dir,
      files: files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
      parent: projects.get(foldersAbove(dir).find((above) => projects.has(above)) ?? ""),
      children: [],
      has,
      read: (path) =>
        has(path) && statSync(at(path)).isFile() ? new TextDecoder().decode(readFileSync(at(path))) : "",
      hasProgram: (name) => findProgram(name, env, at(".")) !== undefined,
    };
    project.parent?.children.push(project);
    projects.set(dir, project);
  }
  return [...projects.values()];
}

/** Where a project says which tools it runs. */
export const AUTOMATION =
  /^(\.github\/workflows\/[^/]+|\.gitlab-ci\.yml|\.pre-commit-config\.yaml|Makefile|[Jj]ustfile|Taskfile\.ya?ml|tox\.ini|noxfile\.py|pyproject\.toml|deno\.jsonc?)$/;

export const runsTool = (project: Project, command: RegExp): boolean =>
  project.files.some((path) => AUTOMATION.test(path) && command.test(project.read(path).replace(/^\s*#.*/gm, "")));

/** To spread into a check that is left out, with a word to the user, where this program is not installed. */
export const needs = (project: Project, program: string): { lacks?: string } =>
  project.hasProgram(program) ? {} : { lacks: program };

/** The projects that hold this one, nearest first. */
export const ancestorsOf = ({ parent }: Project): Project[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

/** Nearest first, ending with `.`. */
export function foldersAbove(path: string): string[] {
  const above = posix.dirname(path);
  return above === path ? [] : [above, ...foldersAbove(above)];
}

export const literalGlob = (path: string): string => path.replace(/[*?[\]{}()!+@|\\]/g, "\\$&");
