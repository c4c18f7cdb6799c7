import { until } from "./project.ts";

/** How many times a run with --stay has begun to wait. */
export const waitsIn = (output) => output.split("Waiting for your decision").length - 1;

export const isWaiting = (run, times = 1) => until(() => waitsIn(run.seen.output) >= times, run);
