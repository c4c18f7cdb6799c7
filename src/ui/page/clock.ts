import { useEffect, useState } from "preact/hooks";
import type { Span } from "../../core/history.ts";
import type { PlanView } from "../api.ts";

/** The timeline's clock, which goes on between events while a run is live. */
export function useClock({ status, timeline }: PlanView): number {
  const isLive = status.verdict === "RUNNING" && timeline.runs.length > 0;
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = isLive ? setInterval(() => tick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isLive]);
  return timeline.last.ms + (isLive ? Math.max(0, Date.now() - Date.parse(timeline.last.at)) : 0);
}

export const endOf = (span: Span, clock: number): number => (span.end === "open" ? clock : span.to);

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const dayAndTime = (at: string): string => DAY_AND_TIME.format(new Date(at));
export const timeOfDay = (at: string): string => TIME.format(new Date(at));

const SECONDS = [1, 2, 5, 10, 15, 30];
const STEPS = [100, 200, 500, ...[1000, 60_000].flatMap((unit) => SECONDS.map((count) => count * unit))];

/** The distances between the marks of an axis that a person would choose, in milliseconds. */
export const ROUND_TIMES = [...STEPS, ...[1, 2, 3, 6, 12, 24, 72, 168, 720].map((hours) => hours * 3_600_000)];
