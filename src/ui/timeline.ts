import type { CheckRequest } from "../core/run/events.ts";
import type { Entry } from "../ledger/entry.ts";
import type { Span, Timeline } from "./api.ts";

/** Pairs each effect with its result. */
export function timelineOf(entries: readonly Entry[], isLive: boolean): Timeline {
  const spans = new Map<number, Span>();
  const runs: Timeline["runs"] = [];
  let last = { at: entries[0]?.at ?? "", ms: 0 };
  let isRunning = false;

  for (const [index, entry] of entries.entries()) {
    // The next run closes what a crash left open, just before it says that it has started.
    const isLate = entries[index + 1]?.type === "run-started" && "intent" in entry.data;
    const counts = isRunning && !isLate && entry.type !== "run-started";
    last = { at: entry.at, ms: last.ms + (counts ? Math.max(0, Date.parse(entry.at) - Date.parse(last.at)) : 0) };
    if (entry.type === "run-started") runs.push({ at: entry.at, from: last.ms });
    if (entry.type === "run-started" || entry.type === "run-ended") isRunning = entry.type === "run-started";

    const effect = effectOf(entry);
    if (effect) {
      const { seq, task, task_attempt } = entry;
      const whose = { task: task ?? undefined, attempt: task_attempt ?? undefined };
      spans.set(seq, { seq, ...whose, ...effect, from: last.ms, to: last.ms, end: isLive ? "open" : "cut" });
    }
    const span = spans.get(intentOf(entry) ?? 0);
    const usage = entry.type === "call-ended" ? entry.data.usage : undefined;
    if (span) Object.assign(span, { to: last.ms, end: endOf(entry, span), usage });
  }
  return { spans: [...spans.values()], runs, last };
}

/** The effect that this entry is the result of. */
export const intentOf = (entry: Entry): number | undefined =>
  "intent" in entry.data && entry.type !== "session-opened" ? entry.data.intent : undefined;

const CHECKS: Record<CheckRequest["purpose"], string> = {
  setup: "Setup",
  teardown: "Teardown",
  baseline: "Checks before any work",
  before: "Verify, before the work",
  command: "The task's command",
  task: "Checks",
  gate: "Gate",
  blame: "The failed check, on the files where it last passed",
  recheck: "Checking a blocked task again",
};

function effectOf(entry: Entry): Pick<Span, "kind" | "label" | "until"> | undefined {
  switch (entry.type) {
    case "call-started": {
      const { topic, agent } = entry.data;
      const name = topic === "opinion" ? "Second opinion" : topic.replace(/^./, (first) => first.toUpperCase());
      return { kind: "agent", label: `${name} by ${agent}` };
    }
    case "check-started": {
      const { purpose, tier } = entry.data;
      return { kind: "check", label: purpose === "gate" ? `The ${tier} gate` : CHECKS[purpose] };
    }
    case "commit-started":
      return { kind: "commit", label: "Commit" };
    case "wait-started": {
      const { reason, agent, until } = entry.data;
      return {
        kind: "wait",
        until,
        label: `Wait for ${agent}: ${reason === "outage" ? "an outage" : "its usage limit"}`,
      };
    }
    default:
      return undefined;
  }
}

function endOf(result: Entry, { label }: Span): Span["end"] {
  if (result.type === "abandoned" || result.outcome === "interrupted") return "cut";
  if (result.type === "call-ended") return ["failed", "void"].includes(result.data.answer.end) ? "bad" : "good";
  // A Verify is meant to be red before the work.
  if (label === CHECKS.before) return "good";
  return ["FAIL", "rejected", "impossible"].includes(result.outcome ?? "") ? "bad" : "good";
}
