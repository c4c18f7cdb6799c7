import type { ProcessSpec } from "./supervisor-types.ts";

const TICK_MS = 50;
/** A longer gap between ticks means that the machine slept, or that pawl was suspended. */
const LONGEST_GAP_MS = 1000;

export interface Limits {
  awakeMs(): number;
  /** The program has printed something. */
  onOutput(): void;
  stop(): void;
}

/** Adds up time awake in small ticks, so no limit is too large for a timer. */
export function watchLimits(spec: ProcessSpec, reached: (end: "timeout" | "idle") => void): Limits {
  const { timeoutMs = Number.POSITIVE_INFINITY, idleMs = Number.POSITIVE_INFINITY } = spec;
  let awake = 0;
  let outputAt = 0;
  let last = performance.now();

  function awakeMs() {
    const now = performance.now();
    awake += now - last > LONGEST_GAP_MS ? TICK_MS : now - last;
    last = now;
    return awake;
  }

  function onOutput() {
    outputAt = awakeMs();
  }

  function check() {
    if (spec.busy?.()) onOutput();
    if (awakeMs() >= timeoutMs) reached("timeout");
    else if (awake - outputAt >= idleMs) reached("idle");
  }

  // Timers run before I/O. Judging after it lets output, or an exit, that is already waiting count first.
  const timer = setInterval(() => setImmediate(check), TICK_MS);
  return { awakeMs, onOutput, stop: () => clearInterval(timer) };
}
