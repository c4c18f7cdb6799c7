import { resolve } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { RefUpdate } from "../../forge/remote.ts";
import { findProgram, withoutForgeToken } from "../../system/environment.ts";
import { openSupervisor } from "../../system/supervisor.ts";
import { gitIn } from "../../workspace/git.ts";
import { type DeliveryContext, withHooks } from "./context.ts";

const TIME_LIMIT_MS = 30 * 60_000;

/** Runs the user's pre-push hook as git would. Under git it would inherit the token, and it often runs the tests. */
export async function runPrePush(context: DeliveryContext, { ref, to }: RefUpdate, before?: string): Promise<void> {
  const { planPaths, mask, signal } = context;
  const env = withoutForgeToken(context.env);
  const git = gitIn(planPaths.root, env, {});
  const command = resolve(planPaths.root, await git.text(["rev-parse", "--git-path", "hooks/pre-push"]));
  if (!to || !findProgram(command, env, planPaths.root)) return;

  const args = ["origin", await git.text(["remote", "get-url", "--push", "origin"])];
  const stdin = `${ref} ${to} ${ref} ${before ?? "0".repeat(to.length)}\n`;
  const log = planPaths.log(0, "pre-push");
  const result = await withHooks(context, (_, { "core.hooksPath": confined }) => {
    const supervisor = openSupervisor({ mask });
    // A hook with no #! line is a shell script to git, and so it is to `sh -c`.
    const words = ["-c", '"$0" "$@"', confined ? resolve(confined, "pre-push") : command, ...args];
    const spec = { command: "/bin/sh", args: words, cwd: planPaths.root, env, stdin, log };
    return supervisor.run({ ...spec, signal, timeoutMs: TIME_LIMIT_MS }).finally(() => supervisor.close());
  });
  signal.throwIfAborted();
  if (result.end === "exited" && result.code === 0) return;
  throw new PawlError("waiting", "The pre-push hook refused the push.", `Its output is in ${log}`);
}
