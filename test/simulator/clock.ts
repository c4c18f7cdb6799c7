// Stands in for waiting. Time jumps only when all are asleep, so jobs and stories overlap as they do in earnest.
import { isDead, machine, operate } from "./machine.ts";

const sleepers = [];

export async function sleepUntil(at, signal, wakeEarly) {
  while (!isDead() && machine.now < at && !signal?.aborted && !wakeEarly?.())
    await new Promise((wake) => sleepers.push({ at, wake }));
  operate();
}

/** Node takes its next tick only once every promise that can settle has. */
const untilIdle = () => new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));

/** Lets time pass until `running` and all that it started have ended. Gives its result or its error. */
export async function runToEnd(running) {
  let outcome;
  const end = (value) => {
    outcome = value;
  };
  running.then(end, end);
  for (let lastWoken; ; lastWoken = machine.now) {
    await untilIdle();
    if (sleepers.length === 0) return outcome ?? new Error("The run waits for something that never comes.");
    if (machine.now === lastWoken) machine.now = Math.min(...sleepers.map(({ at }) => at));
    for (const { wake } of sleepers.splice(0)) wake();
  }
}
