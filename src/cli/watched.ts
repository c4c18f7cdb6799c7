import type { Status } from "../core/status.ts";
import { type Entry, toLine } from "../ledger/entry.ts";
import type { WorkOptions } from "../runner/start/options.ts";
import { runPlan } from "../runner/work.ts";
import { outputFiles } from "./output-files.ts";
import { showEvent } from "./show-events.ts";
import { showOverview } from "./show-overview.ts";
import { showVerdict } from "./show-status.ts";
import { err, out } from "./terminal.ts";

interface Flags {
  json?: boolean;
}

/** One run, shown as it goes, and its verdict. */
export async function watched(options: WorkOptions, flags: Flags): Promise<Status> {
  const status = await runPlan({ ...options, ...display(flags), outputFiles: outputFiles() });
  showVerdict(flags.json ? err : out, status);
  return status;
}

function display({ json }: Flags): Pick<WorkOptions, "onStart" | "onEvent"> {
  if (json) {
    return {
      onStart: (overview) => showOverview(err, overview),
      onEvent: (entry) => process.stdout.write(`${toLine(entry)}\n`),
    };
  }
  // What the start of a run records is shown after the overview.
  let early: Entry[] | undefined = [];
  const show = (entry: Entry) => entry.type !== "run-started" && entry.type !== "concluded" && showEvent(out, entry);
  return {
    onStart(overview) {
      showOverview(out, overview);
      early?.forEach(show);
      early = undefined;
    },
    onEvent: (entry) => (early ? early.push(entry) : show(entry)),
  };
}
