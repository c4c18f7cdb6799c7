import type { Span, Timeline } from "../core/history.ts";
import type { CheckRequest } from "../core/run/events.ts";
import type { AttributedEntry, RecordedAttempt } from "./attempts.ts";
import type { Entry } from "./entry.ts";
import { type LastAlive, runningClock } from "./running-clock.ts";

/** Pairs each effect with its result. A job is a call like any other. */
export function timelineOf(
  { attributed, attempts }: { attributed: AttributedEntry[]; attempts: RecordedAttempt[] },
  isLive: boolean,
  lastAlive: LastAlive,
): Timeline {
  const entries = attributed.map(({ entry }) => entry);
  const { readings, last } = runningClock(entries, isLive, lastAlive);
  const spans: Span[] = [];
  const runs: Timeline["runs"] = [];
  const numbers = new Map<string | undefined, number>();
  let open: Span[] = [];
  let begun = 0;

  for (const [index, { entry, tasks }] of attributed.entries()) {
    const { seq, at } = entry;
    const ms = readings[index] ?? 0;
    if (entry.type === "run-started") runs.push({ at, from: ms });
    for (let next = attempts[begun]; next?.seq === seq; next = attempts[++begun]) {
      numbers.set(next.tasks[0], next.number);
    }
    const ended = open.filter((span) => isResultOf(entry, span));
    for (const span of ended) {
      const usage = "usage" in entry.data ? entry.data.usage : undefined;
      Object.assign(span, { to: ms, end: endOf(entry, span), result: seq, usage });
    }
    const started = effectsOf(entry, tasks).map((effect): Span => {
      const attempt = entry.type === "jobs-started" ? numbers.get(effect.task) : (entry.task_attempt ?? undefined);
      return { seq, attempt, ...effect, from: ms, to: last.ms, end: isLive ? "open" : "cut" };
    });
    spans.push(...started);
    open = [...open.filter((span) => !ended.includes(span)), ...started];
  }
  return { spans, runs, last };
}

function isResultOf(entry: Entry, { seq, task, attempt }: Span): boolean {
  if (entry.type === "job-ended") return entry.data.task === task && (entry.data.try ?? attempt) === attempt;
  return entry.type !== "session-opened" && "intent" in entry.data && entry.data.intent === seq;
}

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

type Effect = Pick<Span, "kind" | "label" | "task" | "sharedWith" | "agent" | "until" | "attempt">;

function effectsOf(entry: Entry, [task, ...mates]: string[]): Effect[] {
  const whose = { task, sharedWith: mates.length > 0 ? mates : undefined };
  switch (entry.type) {
    case "call-started":
      return [{ ...whose, ...callOn(entry.data.topic, entry.data.agent) }];
    case "jobs-started":
      return entry.data.jobs.map((job) => ({
        task: job.task,
        ...(job.try && { attempt: job.try }),
        ...callOn("work", job.agent),
      }));
    case "check-started": {
      const { purpose, tier } = entry.data;
      return [{ ...whose, kind: "check", label: purpose === "gate" ? `The ${tier} gate` : CHECKS[purpose] }];
    }
    case "proof-started":
      return [{ ...whose, kind: "check", label: "Proof" }];
    case "commit-started":
      return [{ ...whose, kind: "commit", label: "Commit" }];
    case "wait-started": {
      const { reason, agent, until } = entry.data;
      const label = `Wait for ${agent}: ${reason === "outage" ? "an outage" : "its usage limit"}`;
      return [{ ...whose, kind: "wait", until, label }];
    }
    default:
      return [];
  }
}

function callOn(topic: string, agent: string): Effect {
  const name = topic === "opinion" ? "Second opinion" : topic.replace(/^./, (first) => first.toUpperCase());
  return { kind: "agent", agent, label: `${name} by ${agent}` };
}

function endOf(result: Entry, { label }: Span): Span["end"] {
  if (["abandoned", "jobs-ended"].includes(result.type) || result.outcome === "interrupted") return "cut";
  if ("answer" in result.data) return ["failed", "void"].includes(result.data.answer.end) ? "bad" : "good";
  // A Verify is meant to be red before the work.
  if (label === CHECKS.before) return "good";
  return ["FAIL", "rejected", "impossible"].includes(result.outcome ?? "") ? "bad" : "good";
}
