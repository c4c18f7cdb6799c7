import { mkdirSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findProgram, userFolders } from "./environment.ts";
import type { Environment } from "./supervisor-types.ts";

/** For each tool, the folders outside a project that it writes when it installs or builds. */
function cachesByTool(env: Environment): Record<string, string[]> {
  const { home, cache: xdgCache, data, state } = userFolders(env);
  const isMac = process.platform === "darwin";
  const cache = isMac ? join(home, "Library/Caches") : xdgCache;
  const cargo = env.CARGO_HOME ?? join(home, ".cargo");
  const go = env.GOPATH?.split(delimiter)[0] || join(home, "go");
  const pnpm = env.PNPM_HOME ?? (isMac ? join(home, "Library/pnpm") : join(data, "pnpm"));
  return {
    npm: [env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? join(home, ".npm"), join(cache, "node-gyp")],
    corepack: [env.COREPACK_HOME ?? join(xdgCache, "node/corepack")],
    pnpm: [join(pnpm, "store"), join(cache, "pnpm"), join(state, "pnpm")],
    yarn: [env.YARN_CACHE_FOLDER ?? join(cache, isMac ? "Yarn" : "yarn"), join(home, ".yarn/berry")],
    bun: [join(env.BUN_INSTALL ?? join(home, ".bun"), "install/cache")],
    deno: [env.DENO_DIR ?? join(cache, "deno")],
    python3: [env.PIP_CACHE_DIR ?? join(cache, "pip")],
    uv: [env.UV_CACHE_DIR ?? join(xdgCache, "uv"), join(data, "uv/python")],
    poetry: [env.POETRY_CACHE_DIR ?? join(cache, "pypoetry")],
    pipenv: [join(cache, "pipenv"), join(data, "virtualenvs")],
    "pre-commit": [env.PRE_COMMIT_HOME ?? join(xdgCache, "pre-commit")],
    go: [env.GOCACHE ?? join(cache, "go-build"), join(go, "pkg"), ...[env.GOMODCACHE ?? []].flat()],
    "golangci-lint": [join(cache, "golangci-lint")],
    cargo: [join(cargo, "registry"), join(cargo, "git"), ...[env.CARGO_TARGET_DIR ?? []].flat()],
    mix: [env.HEX_HOME ?? join(home, ".hex"), join(xdgCache, "rebar3"), join(cache, "elixir_make")],
    bundle: [join(home, ".bundle/cache"), join(home, ".gem"), join(data, "gem")],
    composer: [env.COMPOSER_CACHE_DIR ?? join(cache, "composer")],
    // Maven and Gradle are often there only as a project's wrapper script.
    java: [join(home, ".m2/repository"), join(home, ".m2/wrapper"), env.GRADLE_USER_HOME ?? join(home, ".gradle")],
    dotnet: [env.NUGET_PACKAGES ?? join(home, ".nuget"), join(home, ".dotnet"), join(data, "NuGet")],
    swift: [join(cache, "org.swift.swiftpm"), join(home, ".swiftpm")],
    ccache: [env.CCACHE_DIR ?? join(cache, "ccache")],
  };
}

/** The caches of the tools that are installed. Missing ones are made, as a confined tool could not make its own. */
export function toolCaches(env: Environment): string[] {
  return Object.entries(cachesByTool(env))
    .flatMap(([tool, folders]) => (findProgram(tool, env, "/") ? folders : []))
    .filter((folder) => folder.startsWith("/") && ensureFolder(folder));
}

/** Whether the path exists afterwards. */
export function ensureFolder(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })) mkdirSync(path, { recursive: true });
    return true;
  } catch {
    return false;
  }
}
