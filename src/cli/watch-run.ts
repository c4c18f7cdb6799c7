import { Notifier } from "../commands/notifier.ts";
import type { Status } from "../core/run/status.ts";
import { type Entry, toLine } from "../ledger/entry.ts";
import { runPlan } from "../runner/run-plan.ts";
import type { WorkOptions } from "../runner/start/options.ts";
import type { LiveView } from "./live/view.ts";
import { outputFiles, recognizeOutput } from "./output-files.ts";
import { showEvent } from "./show-events.ts";
import { showOverview } from "./show-overview.ts";
import { showVerdict } from "./show-status.ts";
import { err, out } from "./terminal.ts";
import { tuneEngine } from "./tune-engine.ts";

export interface WatchFlags {
  json?: boolean;
  /** Tells this run's lines from those of others that run beside it. */
  label?: string;
  /** False leaves the verdict to the caller. */
  verdict?: boolean;
}

/** It must pass the options on to each `runPlan` that it calls. */
export type Run = (options: WorkOptions) => Promise<Status>;

/** One run, shown as it goes, with its notifications and its verdict. */
export async function watchRun(options: WorkOptions, flags: WatchFlags, run: Run = runPlan): Promise<Status> {
  const { json, label, verdict = true } = flags;
  const printer = json ? err : out;
  const notifier = new Notifier(options.env ?? process.env, (text) => err.line(["yellow", "warning: "], text));
  const live = out.stream.isTTY ? await import("./live/view.ts") : undefined;
  let view: LiveView | undefined;
  let isIntroduced = false;
  // What the start of a run records is shown after the overview.
  let early: Entry[] | undefined = [];

  function show(entry: Entry): void {
    if (!json && entry.type !== "run-started" && entry.type !== "concluded") showEvent(out, entry, { label });
  }

  tuneEngine();
  const outcome = await run({
    ...options,
    outputFiles: [...(options.outputFiles ?? []), ...outputFiles()],
    isOutput: recognizeOutput(),
    onStart(overview, running) {
      options.onStart?.(overview, running);
      if (!isIntroduced) showOverview(printer, overview, label);
      isIntroduced = true;
      early?.forEach(show);
      if (running)
        notifier.begin(
          running,
          early?.findLast(({ type }) => type === "run-started"),
        );
      early = undefined;
      if (running && !json && out.width)
        view = live?.openLiveView(running.status, { label, maxCost: overview.terms.maxCost });
    },
    onEvent(entry) {
      options.onEvent?.(entry);
      if (json) process.stdout.write(`${toLine(entry)}\n`);
      if (early) return void early.push(entry);
      view?.takeEvent(entry);
      show(entry);
      notifier.takeEvent(entry);
      if (entry.type !== "run-ended") return;
      view?.close();
      [view, early] = [undefined, []];
    },
    onActivity: (text, task) => view?.liveState.takeActivity(text, task),
    onCheck: (name, result) => view?.liveState.takeCheck(name, result),
  }).catch((error) => (error instanceof Error ? error : new Error(String(error))));

  view?.close();
  // The verdict is the last thing on the screen, so a notifier's complaint comes before it.
  await notifier.end(outcome);
  if (outcome instanceof Error) throw outcome;
  if (verdict) showVerdict(printer, outcome);
  return outcome;
}
