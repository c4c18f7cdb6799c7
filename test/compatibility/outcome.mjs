// What the recorder and the tests must agree on.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A ledger names its logs by their whole paths, under a checksum. So samples are made in a folder that is nobody's. */
export const RECORDED_IN = "/tmp/pawl-sample";

/** What a run came to, and the calls that it took. */
export function outcomeOf({ env, git }, code, { verdict, tasks }) {
  const calls = join(env.HOME, "calls");
  return {
    code,
    verdict,
    tasks: tasks.map(({ id, state, attempts, evidence }) => `${id} ${state} ${attempts} ${evidence}`),
    calls: existsSync(calls) ? readFileSync(calls, "utf8").trim().split(/ *\n/) : [],
    commits: git("log", "--reverse", "--format=%s").split("\n"),
    committed: git("grep", "", "HEAD", "--", "*.txt", "*.part", "*.md").split("\n"),
    uncommitted: git("status", "--porcelain").split("\n"),
    worktrees: git("worktree", "list").split("\n").length,
  };
}
