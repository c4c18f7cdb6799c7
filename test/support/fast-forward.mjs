// Loaded into the real pawl. Once a test makes the file that FAST_FORWARD names, pawl's clocks race for two minutes, or
// until it ends a process. So a test can set a time limit that no slow machine reaches by itself.
import { existsSync, rmSync } from "node:fs";

const SPAN_MS = 120_000;
// pawl takes a jump of a second for the machine's sleep.
const STEP_MS = 900;

const request = process.env.FAST_FORWARD;
const real = { now: performance.now.bind(performance), epoch: Date.now, kill: process.kill.bind(process) };
let [ahead, left, last] = [0, SPAN_MS, 0];

function slowDown() {
  if (left === SPAN_MS) return;
  left = SPAN_MS;
  rmSync(request, { force: true });
}

performance.now = () => {
  if (existsSync(request)) {
    ahead = Math.max(ahead, last + STEP_MS - real.now());
    left -= STEP_MS;
    if (left <= 0) slowDown();
  }
  last = real.now() + ahead;
  return last;
};

Date.now = () => real.epoch() + Math.round(ahead);

process.kill = (pid, signal) => {
  if (signal !== 0) slowDown();
  return real.kill(pid, signal);
};
