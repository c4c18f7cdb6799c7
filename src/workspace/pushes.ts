import { join } from "node:path";
import type { Caveat } from "../core/caveats.ts";
import type { Store } from "./store.ts";
import type { GitCommand } from "./trace.ts";

/** Settings that refuse a push from this repository, its worktrees and its submodules, but not from one that a test makes. */
export function refusePushes({ repository, dir }: Store): [key: string, value: string][] {
  const pattern = repository.commonDir.replace(/[*?[\]\\]/g, "\\$&");
  return [pattern, `${pattern}/`].map((place) => [`includeIf.gitdir:${place}.path`, join(dir, "no-push")]);
}

/** A remote with a `pushurl` of its own is beyond those settings. */
export function reportPushes(commands: GitCommand[]): Caveat[] {
  const pushes = commands.filter(({ name, argv }) => name === "push" && !argv.includes("--dry-run"));
  if (pushes.length === 0) return [];
  const text = pushes.some(({ code }) => code === 0)
    ? "An agent ran `git push`, and it went through. The remote may hold unchecked commits and files of yours that are not on this branch. To see them: git fetch && git log --stat --remotes --not HEAD"
    : "An agent ran `git push`, which was refused.";
  return [{ kind: "git", text }];
}
