import type { Usage } from "../core/agent.ts";

/** Takes counts as agents report them, where any may be missing. */
export function usageOf(counts: { input?: number; cached?: number; output?: number; usd?: number }): Usage {
  const count = (value?: number) => (Number.isFinite(value) ? Math.max(0, Number(value)) : 0);
  const { input, cached, output, usd } = counts;
  const cost = usd === undefined ? {} : { usd: count(usd) };
  return { input: count(input), cached: count(cached), output: count(output), ...cost };
}

export function sum(usages: readonly Usage[]): Usage {
  const total = (key: "input" | "cached" | "output" | "usd") =>
    usages.reduce((sofar, usage) => sofar + (usage[key] ?? 0), 0);
  const usd = usages.some((usage) => usage.usd !== undefined) ? total("usd") : undefined;
  return usageOf({ input: total("input"), cached: total("cached"), output: total("output"), usd });
}

/** What a session's running total has grown by. One that is lower than before was started afresh. */
export const growth = (total: number, before = 0): number => (total >= before ? total - before : total);
