import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { pathWithoutAgents } from "./programs.ts";

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "pawl-test-")));
  onTestFinished(() => remove(dir));
  return dir;
}

/** What a test has just ended may still be saving its state there. Node's own retries do not look for new files. */
export const remove = (dir) => vi.waitFor(() => rmSync(dir, { recursive: true, force: true }), { timeout: 60_000 });

export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** An environment that holds nothing of the developer's: no keys, no settings, no installed agents. */
export function cleanEnv(extra = {}) {
  const home = scratch();
  writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.test\n[init]\ndefaultBranch = main\n" });
  return { HOME: home, PATH: pathWithoutAgents(), GIT_CONFIG_NOSYSTEM: "1", LANG: "C.UTF-8", ...extra };
}

/** A git repository with `files` in its first commit, or with no commit when there are none. */
export function gitRepo(files = {}, env = cleanEnv()) {
  const root = scratch();
  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  writeFiles(root, files);
  // One shell, because a test's process is large and slow to fork.
  const first = Object.keys(files).length > 0 ? "&& git add -A && git -c maintenance.auto=false commit -m Start" : "";
  execFileSync("/bin/sh", ["-c", `git init ${first}`], { cwd: root, env, stdio: "pipe" });
  return { root, env, git, write: (more) => writeFiles(root, more) };
}
