import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type HookContext, hookContextPath } from "../checks/guard/hook-context.ts";

export interface HookLocation {
  /** Both are missing outside a repository. */
  root?: string;
  gitDir?: string;
  /** Missing unless a live pawl has given this working tree to an agent. */
  context?: HookContext;
}

const LONGEST_PATH = 4096;

/** Reads `.git` itself, because starting git would cost as much as the rest of the hook. */
export function findHookLocation(cwd: string): HookLocation {
  // Outer repositories count too, as the agent may have gone into a submodule, or out of the project.
  const repositories = [cwd, process.env.CLAUDE_PROJECT_DIR ?? cwd].flatMap(ancestors).flatMap(repositoryAt);
  for (const { root, gitDir } of repositories) {
    const context = liveContext(gitDir);
    if (context && realPath(context.root) === root) return { root, gitDir, context };
  }
  return repositories[0] ?? {};
}

const ancestors = (dir: string): string[] => (dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))]);

function repositoryAt(dir: string): { root: string; gitDir: string }[] {
  const marker = join(dir, ".git");
  if (!existsSync(marker)) return [];
  const pointer = statSync(marker).isFile() && /^gitdir: (.*)/.exec(readFileSync(marker, "utf8"))?.[1];
  return [{ root: realPath(dir), gitDir: realPath(pointer ? resolve(dir, pointer) : marker) }];
}

function liveContext(gitDir: string): HookContext | undefined {
  try {
    const context = JSON.parse(readFileSync(hookContextPath(gitDir), "utf8"));
    // Signal 0 sends nothing, and throws if the process is gone.
    process.kill(context.pid, 0);
    return context;
  } catch {
    return undefined;
  }
}

/** With links resolved as far as the path exists. */
export function realPath(path: string): string {
  if (path.length > LONGEST_PATH) return path;
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

export const isInside = (path: string, folder: string): boolean => `${path}/`.startsWith(join(folder, "/"));
