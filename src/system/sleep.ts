import { setTimeout as delay } from "node:timers/promises";

const POLL_MS = 250;

/** Waits by the wall clock, in short steps: one long timer would stand still while a laptop sleeps. */
export async function sleepUntil(epochMs: number, signal: AbortSignal, wakeEarly: () => boolean): Promise<void> {
  while (Date.now() < epochMs && !signal.aborted && !wakeEarly()) {
    await delay(Math.max(1, Math.min(POLL_MS, epochMs - Date.now())), undefined, { signal }).catch(() => {});
  }
}
