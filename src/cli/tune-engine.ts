import { setFlagsFromString } from "node:v8";

/** Optimising costs more than it saves until there has been this much work, as when a check floods its output. */
const WORTH_OPTIMISING_MICROSECONDS = 2_000_000;
const LOOK_EVERY_MS = 1000;

let isTuned = false;

/** Suits V8 to a run. Not before the code is loaded: once a flag has changed, V8 refuses all cached bytecode. */
export function tuneEngine(): void {
  if (isTuned) return;
  isTuned = true;
  // Left to grow, the young heap doubles pawl's size, and so the time that it takes to start each program.
  setFlagsFromString("--semi-space-growth-factor=1 --no-parallel-scavenge --no-opt");
  // The only WebAssembly is the HTTP parser of `fetch`, which takes longer to optimise than it will ever run.
  setFlagsFromString("--liftoff-only");
  const timer = setInterval(() => {
    if (process.cpuUsage().user < WORTH_OPTIMISING_MICROSECONDS) return;
    clearInterval(timer);
    setFlagsFromString("--opt");
  }, LOOK_EVERY_MS).unref();
}
