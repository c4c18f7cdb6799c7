// What a ledger says of each task, in the same terms whether it ran alone, as a job or in a batch.
import type { Usage } from "./agent.ts";

/** One attempt by an agent or a command. Those that were not charged share their number with the next, which replaces them. */
export interface AttemptSummary {
  /** Its own task, and then the others of its batch. */
  tasks: string[];
  number: number;
  end: "open" | "interrupted" | "accepted" | "failed" | "blocked" | "withdrawn" | "not-chosen";
}

/** Its times are milliseconds of running: the clock stands still between runs. */
export interface Timeline {
  spans: Span[];
  runs: { at: string; from: number }[];
  /** The clock at the last sign of life, and when that was. */
  last: { at: string; ms: number };
}

export interface Span {
  /** Of its intent. Jobs that start together share one. */
  seq: number;
  kind: "agent" | "check" | "commit" | "wait";
  /** Missing for work on the plan as a whole, such as a gate. */
  task?: string;
  /** The other tasks of its batch. */
  sharedWith?: string[];
  attempt?: number;
  agent?: string;
  label: string;
  from: number;
  to: number;
  end: "open" | "good" | "bad" | "cut";
  /** The sequence number of its result. */
  result?: number;
  usage?: Usage;
  /** When a wait is to end, in epoch milliseconds. */
  until?: number;
}

/** Work on the plan as a whole is under `undefined`. */
export function spansByTask(spans: readonly Span[]): Map<string | undefined, Span[]> {
  const byTask = new Map<string | undefined, Span[]>();
  for (const span of spans) {
    for (const task of [span.task, ...(span.sharedWith ?? [])]) {
      if (!byTask.get(task)?.push(span)) byTask.set(task, [span]);
    }
  }
  return byTask;
}

export const timeIn = (spans: readonly Span[] = [], ...kinds: Span["kind"][]): number =>
  spans.reduce((total, { kind, from, to }) => (kinds.includes(kind) ? total + to - from : total), 0);
