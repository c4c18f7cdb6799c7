import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findProgram } from "../system/environment.ts";
import { quoted } from "../system/launcher.ts";
import type { Access, Environment, Sandbox } from "../system/supervisor-types.ts";
import { gitIn } from "./git.ts";
import type { Repository } from "./repository.ts";

interface HookTerms {
  repository: Repository;
  env: Environment;
  /** Where to put the scripts that stand in for the hooks. The hooks cannot write there. */
  folder: string;
  /** More that the hooks may write, or may not. */
  access?: Access;
}

/**
 * The git settings that make each of the user's hooks run in the sandbox. Git itself stays outside it, where it can
 * reach a signing key that the hooks cannot.
 */
export async function confinedHooks(sandbox: Sandbox, terms: HookTerms): Promise<Record<string, string>> {
  const { repository, env, folder } = terms;
  const cwd = repository.root;
  const hooks = resolve(cwd, await gitIn(cwd, env, {}).text(["rev-parse", "--git-path", "hooks"]));
  const confined = sandbox.confine({ cwd, env, access: hookAccess(terms) });
  // A hook that asks git where the hooks are must not be told of these.
  const changes = Object.entries({ ...confined.env, GIT_CONFIG_PARAMETERS: env.GIT_CONFIG_PARAMETERS });
  const words = [
    "/usr/bin/env",
    ...changes.flatMap(([name, value]) => (value === undefined ? ["-u", name] : [])),
    ...changes.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
    // A hook with no #! line is a shell script to git, and so it is to `sh -c`.
    ...[...confined.prefix, "/bin/sh", "-c", '"$0" "$@"'],
  ];
  mkdirSync(folder, { recursive: true });
  for (const name of existsSync(join(hooks, "/")) ? readdirSync(hooks) : []) {
    const hook = findProgram(join(hooks, name), env, cwd);
    if (!hook || name.includes(".")) continue;
    writeFileSync(join(folder, name), `#!/bin/sh\nexec ${[...words, hook].map(quoted).join(" ")} "$@"\n`, {
      mode: 0o700,
    });
  }
  return { "core.hooksPath": folder };
}

/** Hooks stage files and make stashes, so they write objects and refs. Settings, hooks and pawl's files stay as they are. */
function hookAccess({ repository: { gitDir, commonDir }, folder, access }: HookTerms): Access {
  return {
    writesGit: true,
    write: access?.write,
    read: [
      ...["config", "hooks", "info"].map((name) => join(commonDir, name)),
      join(gitDir, "config.worktree"),
      folder,
      ...(access?.read ?? []),
    ],
  };
}
