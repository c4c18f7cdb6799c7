import { endingOf } from "../../core/issue/actions.ts";
import { takeClaim } from "../../forge/claims.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { assertLimits } from "../../runner/start/run-settings.ts";
import type { IssueOptions, IssueOutcome } from "./options.ts";
import { findIssue } from "./read-issue.ts";
import { runIssue } from "./run-issue.ts";

/** An issue on its own, outside any epic. */
export async function claimAndRun(options: Omit<IssueOptions, "claim">): Promise<IssueOutcome> {
  const { connection, issue } = options;
  assertLimits(options);
  try {
    await findIssue(connection.tracker, issue);
    const claim = await takeClaim(connection, issue);
    let reason = "abort";
    try {
      const outcome = await runIssue({ ...options, claim });
      reason = outcome.verdict === "COMPLETED" ? "complete" : "session-end";
      return outcome;
    } finally {
      await claim.release(reason);
    }
  } catch (error) {
    if (!(error instanceof ForgeDown)) throw error;
    return endingOf("INCOMPLETE", error.message, ...error.hints);
  }
}
