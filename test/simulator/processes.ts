// Stands in for the lock and the supervisor. The programs are functions of the simulated world.
import { sleepUntil } from "./clock.ts";
import { machine, operate, upTo } from "./machine.ts";

const LONGEST_MS = { "/bin/agent": 20_000, "/bin/sh": 4000 };

export const system = { programs: {}, locks: new Map(), supervisors: 0, running: 0 };

/** What the watchdog and the kernel do when pawl dies. */
export function reap() {
  for (const [dir, { holder }] of system.locks) if (holder) system.locks.set(dir, { endedAt: ++machine.now });
  Object.assign(system, { supervisors: 0, running: 0 });
}

export const hasStrays = () =>
  system.supervisors + system.running > 0 || [...system.locks.values()].some(({ holder }) => holder);

export async function acquireLock(dir, holder) {
  operate();
  const previous = system.locks.get(dir);
  system.locks.set(dir, { holder: { ...holder, pid: process.pid } });
  const release = () => {
    operate();
    system.locks.delete(dir);
  };
  return { previous, release };
}

export const lockHolder = (dir) => system.locks.get(dir)?.holder;
export const thisPlace = () => ({ boot: "", namespace: "" });
export const identify = (pid) => ({ pid, started: 0 });
export const isAlive = () => true;
export const keepAwake = () => () => {};

export function openSupervisor() {
  system.supervisors++;
  return {
    async run(job) {
      operate();
      if (job.signal?.aborted) return { end: "aborted", ms: 0 };
      system.running++;
      const { code = 0, stdout = "", stderr = "" } = system.programs[job.command](job);
      await sleepUntil(machine.now + upTo(LONGEST_MS[job.command]), job.signal);
      system.running--;
      if (job.signal?.aborted) return { end: "aborted", ms: 0 };
      for (const line of stdout ? stdout.split("\n") : []) job.onLine?.(line, "stdout");
      for (const line of stderr ? stderr.split("\n") : []) job.onLine?.(line, "stderr");
      return { end: "exited", code, ms: 1 };
    },
    async close() {
      system.supervisors--;
    },
  };
}
