import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Environment } from "./supervisor-types.ts";

const FORGE_TOKENS = ["PAWL_FORGE_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
/** Where `spawn` looks when there is no PATH. */
const DEFAULT_PATH = "/usr/bin:/bin";

export function withoutForgeToken(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !FORGE_TOKENS.includes(name)));
}

/** The absolute path of the file that a job with this command would run. */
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
