import { initialState } from "../../core/initial.ts";
import { describe } from "../../core/status.ts";
import { connect } from "../../forge/connect.ts";
import { claimAndRun } from "../../runner/issue/claim-and-run.ts";
import type { IssueOptions, IssueOutcome } from "../../runner/issue/options.ts";
import { runIssue } from "../../runner/issue/run-issue.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { err, out } from "../terminal.ts";
import { type WatchFlags, watched } from "../watched.ts";

type Unclaimed = Omit<IssueOptions, "claim">;

export async function issue({ json, ...flags }: Omit<Unclaimed, "connection"> & WatchFlags): Promise<void> {
  const connection = await connect();
  const interrupts = catchInterrupts();
  const onNote = (text: string) => (json ? err : out).line(["cyan", text]);
  const { verdict } = await shown({ ...flags, connection, onNote, signal: interrupts.signal }, { json }, claimAndRun);
  process.exitCode = (verdict === "INTERRUPTED" && interrupts.exitCode) || EXIT_FOR_VERDICT[verdict];
}

/** A story of an epic, which holds the claim. */
export const watchedIssue = (options: IssueOptions, flags: WatchFlags): Promise<IssueOutcome> =>
  shown(options, flags, runIssue);

async function shown<Options extends Unclaimed>(
  options: Options,
  flags: WatchFlags,
  run: (options: Options) => Promise<IssueOutcome>,
): Promise<IssueOutcome> {
  let outcome!: IssueOutcome;
  await watched(options, flags, async (display) => {
    outcome = await run({ ...options, ...display });
    const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
    return { ...status, verdict, reason, hints, resume: `pawl issue ${options.issue}` };
  });
  return outcome;
}
