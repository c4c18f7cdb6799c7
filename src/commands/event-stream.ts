import { PassThrough } from "node:stream";
import type { Status } from "../core/run/status.ts";
import type { Entry } from "../ledger/entry.ts";
import { runPlan } from "../runner/run-plan.ts";
import type { WorkOptions } from "../runner/start/options.ts";

/** Runs a plan, yields each event once it is in the ledger, and returns the status. Leaving the loop interrupts the run. */
export async function* work(options: WorkOptions = {}): AsyncGenerator<Entry, Status> {
  const entries = new PassThrough({ objectMode: true });
  const left = new AbortController();
  const run = runPlan({
    ...options,
    signal: AbortSignal.any([left.signal, options.signal ?? []].flat()),
    onEvent(entry) {
      options.onEvent?.(entry);
      if (!entries.destroyed) entries.write(entry);
    },
  });
  const ended = Promise.allSettled([run]).then(() => entries.end());
  try {
    yield* entries;
    return await run;
  } finally {
    left.abort();
    await ended;
  }
}
