import type { Agent, AgentResult } from "../agents/agent.ts";
import type { Signal } from "../core/replies.ts";
import type { Status } from "../core/run/status.ts";
import { runPlan } from "../runner/run-plan.ts";
import type { PlanAddress } from "../runner/start/locate.ts";

/** Where a run has come to rest: at a task for the client, or at its end. `news` is what happened on the way. */
export type Rest = { news: string[] } & ({ prompt: string } | { status: Status; isPaused: boolean });

/**
 * A run in which the client is the agent. It is the ordinary loop: the call to the agent simply lasts until the client
 * submits. The run ends after each task, so that the lock is free whenever no task is in hand.
 */
export class RunByHand {
  readonly #stop = new AbortController();
  readonly #ended: Promise<unknown>;
  #news: string[] = [];
  #rest!: Promise<Rest>;
  #arrive!: { resolve(rest: Rest): void; reject(error: unknown): void };
  #reply?: (result: AgentResult) => void;
  #task?: string;
  #isPaused = false;
  isOver = false;

  constructor(address: PlanAddress) {
    this.#expectRest();
    this.#ended = runPlan({
      ...address,
      signal: this.#stop.signal,
      worker: this.#client(),
      mayStart: (task) => {
        this.#isPaused = this.#task !== undefined && this.#task !== task;
        return !this.#isPaused;
      },
      onStart: ({ resuming, warnings }) => this.#news.push(...resuming, ...warnings),
      onEvent: ({ type, message }) =>
        message && type !== "run-started" && type !== "concluded" && this.#news.push(message),
    })
      .finally(() => {
        this.isOver = true;
      })
      .then(
        (status) => this.#arrive.resolve({ news: this.#news, status, isPaused: this.#isPaused }),
        (error) => this.#arrive.reject(error),
      );
  }

  /** Asking again, as after a client's time-out, gives the same answer. */
  get rest(): Promise<Rest> {
    return this.#rest;
  }

  submit({ kind, text }: Signal): Promise<Rest> {
    this.#answer({ end: "replied", reply: `PAWL: ${kind} ${text.replace(/\s+/g, " ")}`, denials: [] });
    return this.#rest;
  }

  async interrupt(): Promise<void> {
    this.#stop.abort();
    this.#answer({ end: "interrupted" });
    await this.#ended;
  }

  #answer(result: AgentResult): void {
    if (!this.#reply) return;
    this.#expectRest();
    this.#reply(result);
    this.#reply = undefined;
  }

  #expectRest(): void {
    this.#news = [];
    this.#rest = new Promise((resolve, reject) => {
      this.#arrive = { resolve, reject };
    });
    this.#rest.catch(() => {});
  }

  #client(): Agent {
    return {
      name: "mcp",
      resumes: false,
      reportsCost: false,
      inspect: async () => ({ installed: true, warnings: [] }),
      call: ({ prompt, env, signal }) =>
        new Promise((reply) => {
          if (signal.aborted) return reply({ end: "interrupted" });
          this.#task = env.PAWL_TASK;
          this.#reply = reply;
          this.#arrive.resolve({ news: this.#news, prompt });
        }),
    };
  }
}
