import { initialState } from "../../core/run/initial.ts";
import { describe } from "../../core/run/status.ts";
import { claimAndRun } from "../../delivery/issue/claim-and-run.ts";
import type { IssueOptions } from "../../delivery/issue/options.ts";
import { connect } from "../../forge/connect.ts";
import { EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { err, out } from "../terminal.ts";
import { type WatchFlags, watchRun } from "../watch-run.ts";

export async function issue({
  json,
  ...flags
}: Omit<IssueOptions, "claim" | "connection"> & WatchFlags): Promise<void> {
  const connection = await connect();
  const interrupts = catchInterrupts();
  const onNote = (text: string) => (json ? err : out).line(["cyan", text]);
  const options = { ...flags, connection, onNote, signal: interrupts.signal };
  await watchRun(options, { json }, async (display) => {
    const outcome = await claimAndRun({ ...options, ...display, branch: undefined });
    const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
    process.exitCode = (verdict === "INTERRUPTED" && interrupts.exitCode) || EXIT_FOR_VERDICT[verdict];
    return { ...status, verdict, reason, hints, resume: `pawl issue ${flags.issue}` };
  });
}
