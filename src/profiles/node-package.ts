import { posix } from "node:path";
import { foldersAbove, type Project } from "./project.ts";

export interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
  packageManager?: unknown;
  workspaces?: unknown;
}

/** Each way to install leaves the lock file as it is, and writes none where there is none. */
const MANAGERS = [
  { name: "pnpm", sign: "pnpm-lock.yaml", install: "pnpm install --frozen-lockfile" },
  { name: "pnpm", sign: "pnpm-workspace.yaml", install: "pnpm install --no-lockfile" },
  { name: "yarn", sign: ".yarnrc.yml", install: "yarn install --immutable" },
  { name: "yarn", sign: "yarn.lock", install: "yarn install --pure-lockfile" },
  { name: "bun", sign: "bun.lock", install: "bun install --no-save" },
  { name: "bun", sign: "bun.lockb", install: "bun install --no-save" },
];
const NPM = { name: "npm", install: "npm install --no-save" };

/** Undefined if package.json cannot be read. */
export function manifestOf(project: Project): Manifest | undefined {
  try {
    return { ...JSON.parse(project.read("package.json")) };
  } catch {
    return undefined;
  }
}

export function dependenciesOf(project: Project): string[] {
  const manifest = manifestOf(project);
  return Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies });
}

/** The root of the workspace that this package is a member of. */
export function workspaceOf({ parent }: Project): Project | undefined {
  if (!parent) return undefined;
  return manifestOf(parent)?.workspaces || parent.has("pnpm-workspace.yaml") ? parent : workspaceOf(parent);
}

export function managerOf(project: Project): { name: string; install: string } {
  const home = workspaceOf(project) ?? project;
  const declared = String(manifestOf(home)?.packageManager).split("@")[0];
  if (declared === "npm") return NPM;
  const named = MANAGERS.filter(({ name }) => name === declared);
  return (named.length > 0 ? named : MANAGERS).find(({ sign }) => home.has(sign)) ?? named.at(-1) ?? NPM;
}

/** The path from one package's folder to another's. */
export const pathBetween = (from: Project, to: Project): string => posix.relative(`/${from.dir}`, `/${to.dir}`) || ".";

/** Where Node would find this entry of node_modules, from the package's folder. */
export function installed(project: Project, entry: string): string | undefined {
  return [project.dir, ...foldersAbove(project.dir)]
    .map((dir) => posix.join(posix.relative(`/${project.dir}`, `/${dir}`), "node_modules", entry))
    .find((path) => project.has(path));
}

/** The members of its workspace that it depends on, directly or not, and itself. */
export function withLocalDependencies(project: Project): Project[] {
  const members = new Map(workspaceOf(project)?.children.map((member) => [manifestOf(member)?.name, member]));
  const found = new Set([project]);
  for (const member of found) {
    for (const name of dependenciesOf(member)) found.add(members.get(name) ?? project);
  }
  return [...found];
}
