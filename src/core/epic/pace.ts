/** What one run of a story is taken to write to the forge, until it has ended and its true count is known. */
export const WRITES_PER_RUN = 20;
/** GitHub allows 80 writes in a minute, and a story makes only a few of its own as it starts. */
const MAX_SAVED = 5 * WRITES_PER_RUN;
/** With the bucket full, and stories that write more than was thought, this stays under GitHub's 500 an hour. */
export const GITHUB_PACE = 350;
const HOUR_MS = 3_600_000;

/** A bucket of forge writes, which fills at `perHour`. It goes below zero when stories write more than was thought. */
export interface Pace {
  perHour: number;
  saved: number;
  at: number;
}

export const fullPace = (perHour: number, now: number): Pace => ({ perHour, saved: MAX_SAVED, at: now });

export function afterWrites({ perHour, saved, at }: Pace, now: number, writes: number): Pace {
  const filled = Math.min(MAX_SAVED, saved + ((now - at) * perHour) / HOUR_MS);
  return { perHour, saved: Math.min(MAX_SAVED, filled - writes), at: now };
}

/** How many stories may begin now. */
export const roomIn = (pace: Pace, now: number): number =>
  Math.max(0, Math.floor(afterWrites(pace, now, 0).saved / WRITES_PER_RUN));
