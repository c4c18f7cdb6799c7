// The stand-in for the jobs that run beside the loop. Each ends when the time that its step `takes` has passed.
import { play } from "./agent.ts";
import { Crash } from "./effects.ts";

export class Jobs {
  #world;
  #fillPlaces;
  #running = [];
  #open = new Set();
  /** The most that were at work at once. */
  most = 0;

  constructor(world, fillPlaces) {
    [this.#world, this.#fillPlaces] = [world, fillPlaces];
  }

  get areOpen() {
    return this.#open.size > 0;
  }

  start({ jobs, seq }) {
    const world = this.#world;
    this.#open.add(seq);
    if (world.effects.jobs) return world.effects.jobs(world);
    for (const call of jobs) {
      const id = { task: call.task, try: call.try };
      const { from, to } = world.startOfJob(id);
      world.record({ type: "job-began", ...id, tree: to });
      const { isCrash, session, takes = 0, ...report } = play(world, { topic: "work", ...call }, to, from);
      if (session) world.record({ type: "session-opened", intent: seq, session, job: id.task, try: id.try });
      this.#running.push({ seq, isCrash, endsAt: world.now + takes, ended: { type: "job-ended", ...id, ...report } });
    }
    this.most = Math.max(this.most, this.#running.length);
  }

  /** Ends the jobs that are due first, and gives their events. */
  endNext() {
    const world = this.#world;
    if (this.#running.length === 0) return [];
    world.now = Math.max(world.now, Math.min(...this.#running.map(({ endsAt }) => endsAt)));
    const due = this.#running.filter(({ endsAt }) => endsAt <= world.now);
    const finished = due.filter(({ isCrash }) => !isCrash);
    this.#running = this.#running.filter((job) => !finished.includes(job));
    for (const { ended } of finished) world.record(ended);
    if (finished.length < due.length) throw new Crash();
    this.#fillPlaces();
    return finished.map(({ ended }) => ended);
  }

  /** For an effect in the checkout that takes time. */
  passTime(ms, { untilAnswer = false } = {}) {
    const end = this.#world.now + ms;
    while (this.#running.some(({ endsAt }) => endsAt <= end)) {
      if (this.endNext().some(({ answer }) => answer.end === "worked") && untilAnswer) return;
    }
    this.#world.now = end;
  }

  collect() {
    for (const seq of this.#open) {
      if (this.#running.some((job) => job.seq === seq)) continue;
      this.#open.delete(seq);
      this.#world.record({ type: "jobs-ended", intent: seq });
    }
  }

  /** After a crash, each job keeps what it had written. */
  settle() {
    for (const { ended } of this.#running.splice(0)) this.#world.record({ ...ended, answer: { end: "interrupted" } });
    this.collect();
  }
}
