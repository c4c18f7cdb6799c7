import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HookCall } from "./call.ts";
import { forgetOldSessions } from "./streak-store.ts";

/** Also called after compaction, which drops what the prompt had said. */
export async function sessionStart({ context, gitDir, cwd }: HookCall): Promise<string | undefined> {
  if (!gitDir) return undefined;
  forgetOldSessions(gitDir);
  if (context) return context.standing;
  // Most repositories have never run a plan, and should not pay for loading the runner.
  if (!existsSync(join(gitDir, "pawl", "plans"))) return undefined;
  return (await import("./plan-summary.ts")).planSummary(cwd);
}
