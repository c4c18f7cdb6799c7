import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cleanEnv } from "../support/scratch.ts";
import { RECORDED_IN } from "./outcome.mjs";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));

export const RELEASES = readdirSync(FIXTURES);
export const stored = (release, name) => JSON.parse(readFileSync(join(FIXTURES, release, `${name}.json`), "utf8"));
export const samplesOf = (release) =>
  readdirSync(join(FIXTURES, release)).flatMap((file) => file.match(/.*(?=\.tar\.gz$)/) ?? []);

const listed = (dir) => (existsSync(dir) ? readdirSync(dir).map((name) => join(dir, name)) : []);
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));
/** Where the release kept a repository's worktrees. */
const worktreesIn = (home) => {
  const hash = createHash("sha256").update(`${home}/project/.git`).digest("hex").slice(0, 8);
  return `${home}/.local/state/pawl/worktrees/project-${hash}`;
};

/** A sample in a scratch home, with its file times. Only git's links to worktrees, and the lock's host, are changed. */
export function unpack(release, name) {
  const env = cleanEnv();
  const root = join(env.HOME, "project");
  execFileSync("tar", ["-xzf", join(FIXTURES, release, `${name}.tar.gz`), "--no-same-owner", "-C", env.HOME]);

  const [before, now] = [worktreesIn(RECORDED_IN), worktreesIn(env.HOME)];
  const unpacked = before.replace(RECORDED_IN, env.HOME);
  if (existsSync(unpacked)) renameSync(unpacked, now);
  const links = [
    ...listed(now).map((worktree) => join(worktree, ".git")),
    ...listed(join(root, ".git/worktrees")).map((record) => join(record, "gitdir")),
  ];
  for (const link of links) rewrite(link, (text) => text.replace(before, now).replace(RECORDED_IN, env.HOME));
  for (const lock of listed(join(root, ".git/pawl/lock")).filter((path) => path.endsWith(".held"))) {
    rewrite(lock, (text) => text.replace('"host":"sample"', `"host":${JSON.stringify(hostname())}`));
  }

  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  const [ledger] = listed(join(root, ".git/pawl/plans")).map((store) => join(store, "ledger.jsonl"));
  const [progress] = listed(join(root, ".claude/plans")).map((folder) => join(folder, "progress.md"));
  return { root, env, git, ledger, progress };
}
