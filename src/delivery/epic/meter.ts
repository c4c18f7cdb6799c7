import type { IssueOptions, IssueOutcome } from "../issue/options.ts";

/** The one cost limit that an epic's stories share. */
export interface Meter {
  /** Takes a story's cost so far. */
  report(story: number, usd: number): Promise<void> | void;
  isSpent(): boolean;
}

export type RunStory = (options: IssueOptions) => Promise<IssueOutcome>;

const CALLS: string[] = ["call-started", "jobs-started"];

/** Once the limit is reached, a story finishes the call that it is in, and makes no other. `usd` is its cost before. */
export function metered(run: RunStory, meter: Meter, usd: number): RunStory {
  return async (options) => {
    const brake = new AbortController();
    const outcome = await run({
      ...options,
      signal: AbortSignal.any([brake.signal, ...(options.signal ? [options.signal] : [])]),
      onEvent(entry) {
        if (CALLS.includes(entry.type) && meter.isSpent()) brake.abort();
        options.onEvent?.(entry);
      },
      async afterEvent({ data }) {
        const cost = "usage" in data && data.usage?.usd;
        if (!cost) return;
        usd += cost;
        await meter.report(options.issue, usd);
      },
    });
    // The story's own words would speak of its plan's limit. The epic's verdict names the real one.
    return outcome.verdict === "INCOMPLETE" && meter.isSpent() ? { ...outcome, verdict: "INTERRUPTED" } : outcome;
  };
}
