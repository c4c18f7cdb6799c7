import { readIfPresent } from "../system/disk.ts";
import type { ProcessResult } from "../system/supervisor-types.ts";
import { type Git, NO_SPACE, NO_SPACE_FIX } from "./git.ts";
import { hasIdentity, IDENTITY_FIX } from "./repository.ts";
import { eventsIn } from "./trace.ts";
import type { CommitResult } from "./workspace.ts";

const MAX_OUTPUT = 64 * 1024;
/** How a shell reports a program that is missing or cannot be run, and how git reports that of a hook. */
const UNRUNNABLE = [126, 127, -1];

/** Says who can mend a commit that failed. Git's exit status does not tell which step refused, but its trace does. */
export async function refusalOf(
  git: Git,
  result: ProcessResult,
  files: { log: string; trace: string },
): Promise<CommitResult> {
  if (result.end === "aborted") return { end: "interrupted" };
  const printed = result.end === "unstartable" ? result.error : (readIfPresent(files.log) ?? "").slice(-MAX_OUTPUT);
  const output = result.end === "timeout" ? `${printed}\ngit commit ran out of time.`.trim() : printed.trim();
  const impossible = (fix: string) => ({ end: "impossible", output, fix }) as const;
  const step = failedStep(readIfPresent(files.trace) ?? "");

  if (NO_SPACE.test(output)) return impossible(NO_SPACE_FIX);
  if (step?.hook === "pre-commit") {
    return UNRUNNABLE.includes(step.code ?? 0)
      ? impossible("The pre-commit hook needs a program that cannot be run. Install it, or mend the hook.")
      : { end: "rejected", output: output || "The pre-commit hook failed, and printed nothing." };
  }
  if (step?.hook === "commit-msg" && !UNRUNNABLE.includes(step.code ?? 127))
    return { ...impossible("Make the commit-msg hook accept the message."), isMessageRefused: true };
  if (step?.hook)
    return impossible(`Make the ${step.hook} hook accept the commit, or set "commit: never" in pawl.yaml.`);
  if (!(await hasIdentity(git))) return impossible(IDENTITY_FIX);
  const signs = (await git.lookUp(["config", "--type=bool", "commit.gpgSign"])) === "true";
  return impossible(
    signs && !output.includes(".lock")
      ? "Unlock your signing key, so that git commit needs no prompt."
      : "Deal with what git names, then run the same command again.",
  );
}

/** The last program that `git commit` itself started, unless it succeeded. With no code, it was still running. */
function failedStep(trace: string): { hook?: string; code?: number } | undefined {
  let session: string | undefined;
  let step: { hook?: string; code?: number } | undefined;
  for (const { event, sid, hook_name: hook, code } of eventsIn(trace)) {
    session ??= sid;
    if (sid !== session) continue;
    if (event === "child_start") step = { hook };
    else if (event === "child_exit" && step) step.code = code;
  }
  return step?.code === 0 ? undefined : step;
}
