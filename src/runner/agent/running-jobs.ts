import type { Open, RunContext } from "../context.ts";
import { reclaimStashes, runJob } from "./jobs.ts";

/** The jobs that run beside the loop. Each records its own end, and the loop then closes their intents. */
export class RunningJobs {
  /** The run's context, whose signal also fires at a fault, so that nothing is at work behind a run that has failed. */
  readonly context: RunContext;
  readonly #fault = new AbortController();
  readonly #onEnd: () => void;
  readonly #running = new Map<Promise<void>, number>();
  #hasOneEnded = false;

  constructor(context: RunContext, onEnd: () => void) {
    this.context = { ...context, signal: AbortSignal.any([context.signal, this.#fault.signal]) };
    this.#onEnd = onEnd;
  }

  start({ seq, jobs }: Open<"jobs-started">): void {
    for (const job of jobs) {
      const running: Promise<void> = runJob(this.context, seq, job)
        .then(this.#onEnd)
        .catch((error) => this.#fault.abort(error))
        .finally(() => {
          this.#running.delete(running);
          this.#hasOneEnded = true;
        });
      this.#running.set(running, seq);
    }
  }

  /** Returns once a job has ended since the last `collect`. */
  async nextEnd(): Promise<void> {
    if (this.#hasOneEnded) return;
    if (this.#running.size === 0) throw new Error("The core waits for a job, and none is running");
    await Promise.race(this.#running.keys());
  }

  /** Closes each intent whose jobs have all ended. Call it while no effect is open in the checkout. True if git was put right. */
  async collect(): Promise<boolean> {
    const { state, managed, record } = this.context;
    this.#fault.signal.throwIfAborted();
    this.#hasOneEnded = false;
    const busy = new Set(this.#running.values());
    let stashes: string[] = [];
    for (const seq of [...state.openJobs.keys()].filter((each) => !busy.has(each))) {
      if (state.openJobs.size === 1) stashes = await reclaimStashes(this.context, seq);
      const undone = [...stashes, ...managed.reclaim(seq)];
      record({ type: "jobs-ended", intent: seq, undone: undone.length > 0 ? undone : undefined });
    }
    return stashes.length > 0;
  }

  async endAll(): Promise<void> {
    this.#fault.abort();
    await Promise.all(this.#running.keys());
  }
}
