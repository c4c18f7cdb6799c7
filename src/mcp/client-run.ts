import type { Agent, AgentResult } from "../agents/agent.ts";
import type { Signal } from "../core/replies.ts";
import type { Status } from "../core/run/status.ts";
import { runPlan } from "../runner/run-plan.ts";
import type { PlanAddress } from "../runner/start/locate.ts";

/** Where a run has stopped: at a task for the client, or at its end. `messages` say what happened on the way. */
export type StoppingPoint = { messages: string[] } & ({ prompt: string } | { status: Status; isPaused: boolean });

/**
 * A run in which the client is the agent. It is the ordinary loop: the call to the agent simply lasts until the client
 * submits. The run ends after each task, so that the lock is free whenever no task is open.
 */
export class ClientRun {
  readonly #stop = new AbortController();
  readonly #ended: Promise<unknown>;
  #messages: string[] = [];
  #stoppingPoint!: Promise<StoppingPoint>;
  #arrive!: { resolve(stoppingPoint: StoppingPoint): void; reject(error: unknown): void };
  #reply?: (result: AgentResult) => void;
  #task?: string;
  #isPaused = false;
  isOver = false;

  constructor(address: PlanAddress) {
    this.#expectStoppingPoint();
    this.#ended = runPlan({
      ...address,
      signal: this.#stop.signal,
      worker: this.#client(),
      mayStart: (task) => {
        this.#isPaused = this.#task !== undefined && this.#task !== task;
        return !this.#isPaused;
      },
      onStart: ({ resuming, warnings }) => this.#messages.push(...resuming, ...warnings),
      onEvent: ({ type, message }) =>
        message && type !== "run-started" && type !== "concluded" && this.#messages.push(message),
    })
      .finally(() => {
        this.isOver = true;
      })
      .then(
        (status) => this.#arrive.resolve({ messages: this.#messages, status, isPaused: this.#isPaused }),
        (error) => this.#arrive.reject(error),
      );
  }

  /** Asking again, as after a client's time-out, gives the same answer. */
  get stoppingPoint(): Promise<StoppingPoint> {
    return this.#stoppingPoint;
  }

  submit({ kind, text }: Signal): Promise<StoppingPoint> {
    this.#answer({ end: "replied", reply: `PAWL: ${kind} ${text.replace(/\s+/g, " ")}`, denials: [] });
    return this.#stoppingPoint;
  }

  async interrupt(): Promise<void> {
    this.#stop.abort();
    this.#answer({ end: "interrupted" });
    await this.#ended;
  }

  #answer(result: AgentResult): void {
    if (!this.#reply) return;
    this.#expectStoppingPoint();
    this.#reply(result);
    this.#reply = undefined;
  }

  #expectStoppingPoint(): void {
    this.#messages = [];
    this.#stoppingPoint = new Promise((resolve, reject) => {
      this.#arrive = { resolve, reject };
    });
    this.#stoppingPoint.catch(() => {});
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
          this.#arrive.resolve({ messages: this.#messages, prompt });
        }),
    };
  }
}
