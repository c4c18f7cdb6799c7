import { join, relative, resolve } from "node:path";
import type { HookCall } from "./call.ts";
import { afterPause, hasFailedTooOften, OTHER_APPROACHES } from "./failure-streaks.ts";
import { isInside, realPath } from "./location.ts";
import { readStreaks, saveStreaks } from "./streak-store.ts";

/** The reason to deny the call, if there is one. */
export async function beforeTool(call: HookCall): Promise<string | undefined> {
  return (await denyBruteForce(call)) ?? denyManagedFileEdit(call) ?? denyRepeatedFailure(call);
}

async function denyBruteForce({ commands, context }: HookCall): Promise<string | undefined> {
  if (commands.length === 0) return undefined;
  const { bruteForce } = await import("./shell.ts");
  return bruteForce(commands, context?.checks.map(({ run }) => run) ?? []);
}

function denyManagedFileEdit({ writes, context, root = "", gitDir = "" }: HookCall): string | undefined {
  if (!context || writes.length === 0) return undefined;
  const [plan, ...others] = [context.planPath, ...context.protectedPaths, join(gitDir, "pawl")].map((path) =>
    realPath(resolve(root, path)),
  );
  const isHit = (own: string) =>
    writes.some(({ path, isRemoved }) => {
      // A task's worktree may itself lie inside pawl's folder.
      if (isInside(root, own) && isInside(path, root)) return false;
      return overlaps(path, own) && (isRemoved || depth(path) >= depth(own));
    });
  if (plan && isHit(plan)) {
    return `${relative(root, plan)} is the plan, and only pawl edits it. pawl ticks the task once its checks pass. If the plan is wrong, say so in your reply.`;
  }
  const own = others.find(isHit);
  return (
    own &&
    `${relative(root, own)} belongs to pawl, which would undo the edit. If it needs to change, say so in your reply.`
  );
}

const depth = (path: string) => path.split("/").length;

/** Whether one path leads into the other. A `*` in a name of the first matches as in a shell. */
function overlaps(pattern: string, path: string): boolean {
  const names = path.split("/");
  return pattern.split("/").every((part, at) => {
    const name = names[at];
    if (name === undefined || name === part) return true;
    const [start = "", ...rest] = part.split("*");
    const fits =
      name.startsWith(start) && name.endsWith(rest.at(-1) ?? "") && rest.every((piece) => name.includes(piece));
    return rest.length > 0 && fits && (start !== "" || !name.startsWith("."));
  });
}

function denyRepeatedFailure(call: HookCall): string | undefined {
  const streaks = afterPause(readStreaks(call), Date.now());
  saveStreaks(call, streaks);
  if (!hasFailedTooOften(streaks, call)) return undefined;
  return `${call.tool} has failed three times in a row on \`${call.target.slice(0, 200)}\`, so the approach is wrong.\n${OTHER_APPROACHES}`;
}
