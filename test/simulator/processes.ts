// Stands in for the lock and the supervisor. The programs are functions of the simulated world.
import { machine, operate } from "./machine.ts";

export const system = { programs: {}, holder: undefined, endedAt: undefined, supervisors: 0, running: 0 };

/** What the watchdog and the kernel do when pawl dies. */
export function reap() {
  if (system.holder) system.endedAt = ++machine.now;
  Object.assign(system, { holder: undefined, supervisors: 0, running: 0 });
}

export async function acquireLock(_, about) {
  operate();
  const previous = system.endedAt && { endedAt: system.endedAt };
  Object.assign(system, { holder: about, endedAt: undefined });
  const release = () => {
    operate();
    system.holder = undefined;
  };
  return { previous, release };
}

export const lockHolder = () => system.holder;
export const keepAwake = () => () => {};

export function openSupervisor() {
  system.supervisors++;
  return {
    async run(job) {
      operate();
      if (job.signal?.aborted) return { end: "aborted", ms: 0 };
      system.running++;
      const { code = 0, stdout = "", stderr = "" } = await system.programs[job.command](job);
      system.running--;
      operate();
      if (job.signal?.aborted) return { end: "aborted", ms: 0 };
      for (const [stream, text] of Object.entries({ stdout, stderr })) {
        for (const line of text ? text.split("\n") : []) job.onLine?.(line, stream);
      }
      return { end: "exited", code, ms: 1 };
    },
    async close() {
      system.supervisors--;
    },
  };
}
