// What every simulated part shares: the dice, the time, and whether pawl's process is alive.

export const NEVER = Number.POSITIVE_INFINITY;

export const machine = {
  now: 0,
  seed: 0,
  /** How many more operations the process lives for. */
  fuse: NEVER,
  /** How many more writes the disk has room for. */
  room: NEVER,
  /** Once the faults have stopped, the work must complete. */
  isCalm: false,
};

/** Mulberry32. */
export function random() {
  machine.seed = (machine.seed + 0x6d2b79f5) | 0;
  let mixed = Math.imul(machine.seed ^ (machine.seed >>> 15), 1 | machine.seed);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

export const chance = (odds) => random() < odds;
export const isUnlucky = (odds) => !machine.isCalm && chance(odds);
export const upTo = (most) => Math.floor(random() * (most + 1));
export const oneOf = (...items) => items[upTo(items.length - 1)];

export const isDead = () => machine.fuse < 0;
export const isFull = () => machine.room < 0;

/** A point at which pawl can be killed. Once it is, each later operation fails too, so no `finally` has any effect. */
export function operate() {
  machine.now++;
  if (--machine.fuse < 0) throw new Error("pawl is dead.");
}

/** A whole and lasting step, before or after which pawl can be killed. */
export const mortal =
  (step) =>
  async (...args) => {
    operate();
    const result = step(...args);
    operate();
    return result;
  };

export const mapValues = (record, map) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
