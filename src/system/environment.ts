import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { Environment } from "./supervisor-types.ts";

const FORGE_TOKENS = [
  ...["PAWL_FORGE_TOKEN", "PAWL_TRACKER_TOKEN"],
  ...["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"],
  ...["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"],
];
/** Where `spawn` looks when there is no PATH. */
const DEFAULT_PATH = "/usr/bin:/bin";

export function withoutForgeToken(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !FORGE_TOKENS.includes(name)));
}

/** The user's home, and the XDG base folders. */
export function userFolders(env: Environment) {
  const home = env.HOME || homedir();
  return {
    home,
    config: env.XDG_CONFIG_HOME || join(home, ".config"),
    cache: env.XDG_CACHE_HOME || join(home, ".cache"),
    data: env.XDG_DATA_HOME || join(home, ".local/share"),
    state: env.XDG_STATE_HOME || join(home, ".local/state"),
  };
}

/** The absolute path of the file that this command would run. */
export function findProgram(name: string, env: Environment, cwd: string): string | undefined {
  const dirs = name.includes("/") ? [""] : (env.PATH ?? DEFAULT_PATH).split(delimiter);
  return dirs.map((dir) => resolve(cwd, dir, name)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
