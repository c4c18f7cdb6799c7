import { type StayOptions, stayForIssues } from "../../commands/stay-for-issues.ts";
import type { Ending } from "../../core/run/events.ts";
import { initialState } from "../../core/run/initial.ts";
import { describe } from "../../core/run/status.ts";
import { claimAndRun } from "../../delivery/issue/claim-and-run.ts";
import type { IssueOptions } from "../../delivery/issue/options.ts";
import { connect } from "../../forge/connect.ts";
import { showWaiting } from "../await-person.ts";
import { detach, noteStart } from "../background.ts";
import { exitCodeFor } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { err, out } from "../terminal.ts";
import { watchRun } from "../watch-run.ts";

type Flags = Omit<IssueOptions, "claim" | "connection"> & { json?: boolean; stay?: boolean; detach?: boolean };

export async function issue({ json, stay, detach: isDetached, ...flags }: Flags): Promise<void> {
  if (isDetached) return detach({ json });
  const connection = await connect();
  const interrupts = catchInterrupts();
  const printer = json ? err : out;
  const options = {
    ...flags,
    connection,
    signal: interrupts.signal,
    onNote: (text: string) => printer.line(["cyan", text]),
  };

  let awaitsPull: number | undefined;
  const run = (forStay?: StayOptions) =>
    watchRun(
      { ...options, ...forStay, onStart: (_, running) => running && noteStart(running.places.store) },
      { json },
      async (display) => {
        const outcome = await claimAndRun({ ...options, ...forStay, ...display, branch: undefined });
        awaitsPull = outcome.awaitsPull;
        const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
        return { ...status, verdict, reason, hints, resume: `pawl issue ${flags.issue}` };
      },
    );
  const staying = { run, issuesOf: () => [{ issue: flags.issue, awaitsPull }], onWait: () => showWaiting(printer) };
  const { verdict } = await (stay ? stayForIssues(connection, staying, options) : run());
  process.exitCode = exitCodeFor(verdict as Ending, interrupts);
}
