import { initialState } from "../../core/initial.ts";
import { describe } from "../../core/status.ts";
import { connect } from "../../forge/connect.ts";
import { claimAndRun } from "../../runner/issue/claim-and-run.ts";
import type { IssueOptions } from "../../runner/issue/options.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { err, out } from "../terminal.ts";
import { type WatchFlags, watched } from "../watched.ts";

export async function issue({
  json,
  ...flags
}: Omit<IssueOptions, "claim" | "connection"> & WatchFlags): Promise<void> {
  const connection = await connect();
  const interrupts = catchInterrupts();
  const onNote = (text: string) => (json ? err : out).line(["cyan", text]);
  const options = { ...flags, connection, onNote, signal: interrupts.signal };
  await watched(options, { json }, async (display) => {
    const outcome = await claimAndRun({ ...options, ...display, branch: undefined });
    const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
    process.exitCode = (verdict === "INTERRUPTED" && interrupts.exitCode) || EXIT_FOR_VERDICT[verdict];
    return { ...status, verdict, reason, hints, resume: `pawl issue ${flags.issue}` };
  });
}
