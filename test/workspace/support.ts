import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { secretMask } from "../../src/system/secrets.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";
import { openWorkspace } from "../../src/workspace/git-workspace.ts";
import { findRepository } from "../../src/workspace/repository.ts";
import { gitRepo, scratch } from "../support/scratch.ts";

export const OWN = ["plan.md", ".claude/plans/demo"];
export const ODD_NAMES = ["a b", "line\nbreak", "-rf", "*.txt", "[x]", ":(top)y", 'q"uote', "naïve/日本語", "tab\tbed"];

/** A real repository with a workspace on it. `sh` acts as a person, and `agent` with an agent's variables. */
export const workspaceWith = (files, options = {}) => workspaceOn(gitRepo(files), options);

export async function workspaceOn(repo, options = {}) {
  const { root, env } = repo;
  const repository = await findRepository(root, env);
  const supervisor = openSupervisor({ mask: secretMask(env) });
  onTestFinished(() => supervisor.close());
  const dir = join(repository.gitDir, "pawl/plans/demo");
  const open = (more) =>
    openWorkspace({ repository, env, slug: "demo", dir, own: OWN, supervisor, afterCrash: false, ...options, ...more });
  const workspace = await open();
  const sh = (script, more = {}) =>
    execFileSync("sh", ["-ec", script], {
      cwd: root,
      env: { ...env, ...more },
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  const log = join(scratch(), "commit.log");
  const request = { intent: "7-abc", subject: "Do it", body: "- T1", log, timeoutMs: 120_000 };
  return {
    ...repo,
    repository,
    dir,
    workspace,
    open,
    sh,
    agent: (script) => sh(script, workspace.beginWatch("agent")),
    read: (path) => readFileSync(join(root, path), "utf8"),
    exists: (path) => existsSync(join(root, path)),
    filesIn: (tree) => sh(`git ls-tree -rz --name-only ${tree}`).split("\0").slice(0, -1),
    hook: (name, script) => repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` }),
    commit: (paths, more = {}) =>
      workspace.commit({ ...request, paths, signal: new AbortController().signal, ...more }),
    /** Runs a script as an agent's call, with all that pawl does around one. In it, `person` runs a command as a person. */
    async watch(script, program = "agent") {
      const before = await workspace.snapshot();
      await workspace.reviewIgnored("person", []);
      const position = await workspace.position();
      const person = 'person() { env -i HOME="$HOME" PATH="$PATH" sh -ec "$1"; }';
      sh(`${person}; ${script}`, workspace.beginWatch(program));
      const outcome = await workspace.endWatch(program, position, "moved/1");
      const changed = (await workspace.changedPaths(before, await workspace.snapshot())).map(({ path }) => path);
      const { caveats } = await workspace.reviewIgnored(program, changed);
      const told = [...outcome.caveats, ...caveats].map(({ text }) => text).join("\n");
      return { ...outcome, before, tree: await workspace.snapshot(), told };
    },
    /** The snapshot after a script has run. */
    treeAfter: (script) => {
      sh(script);
      return workspace.snapshot();
    },
  };
}
