import type { AgentFailure, Denial, Usage } from "../core/agent.ts";
import type { ProcessResult } from "../system/supervisor-types.ts";
import type { AgentEvent, Clock } from "./adapter.ts";
import type { AgentResult } from "./agent.ts";
import { classify, withReset } from "./classify.ts";
import { Tail } from "./tail.ts";
import { sum, usageOf } from "./usage.ts";

const MAX_REPLY = 1_000_000;
const MAX_STDERR = 32_000;
/** Longer waits are pawl's to make: it can show them, survive a restart in them, or turn to another agent. */
const MAX_OWN_WAIT_MS = 60_000;

/** The fold of one call's events: where it stands, and so what its end means. It has no I/O and no clock. */
export class Progress {
  readonly stderr = new Tail(MAX_STDERR);
  /** `over`: it has said its last word. `hopeless`: it should be stopped now. */
  stage: "starting" | "working" | "over" | "hopeless" = "starting";
  readonly #maxRetries: number;
  readonly #tools = new Set<string>();
  readonly #denials = new Map<string, Denial>();
  #reply = new Tail(MAX_REPLY);
  #used: Usage[] = [];
  #billed: Usage[] = [];
  #cost: Usage[] = [];
  #failure?: AgentFailure;
  #resetsAt?: number;
  #retries = 0;

  constructor(maxRetries = 2) {
    this.#maxRetries = maxRetries;
  }

  get busy(): boolean {
    return this.#tools.size > 0;
  }

  get settled(): boolean {
    return this.stage === "over" || this.stage === "hopeless";
  }

  take(event: AgentEvent, clock: Clock): void {
    if (event.type === "used") this.#used.push(event.usage);
    else if (event.type === "billed") [this.#billed, this.#used] = [[...this.#billed, event.usage], []];
    else if (event.type === "cost") this.#cost = [usageOf({ usd: event.usd })];
    else if (this.stage !== "hopeless") this.#advance(event, clock);
  }

  /** `job.end` is `aborted` both when the caller interrupts, and when the driver ends an agent that is done. */
  result(job: ProcessResult, clock: Clock): AgentResult {
    const counts = [...this.#billed, ...this.#used, ...this.#cost];
    const usage = counts.length > 0 ? { usage: sum(counts) } : {};
    if (this.settled && !this.#failure) {
      return { end: "replied", reply: this.#reply.text, denials: [...this.#denials.values()], ...usage };
    }
    if (!this.settled && job.end === "aborted") return { end: "interrupted", ...usage };
    const failure = this.#failure ?? this.#unexplained(job, clock);
    return { end: "failed", failure: withReset(failure, this.#resetsAt, clock), ...usage };
  }

  #advance(event: AgentEvent, clock: Clock): void {
    switch (event.type) {
      case "asking":
        this.stage = "working";
        break;
      case "tool-started":
        this.#tools.add(event.id);
        this.#retries = 0;
        this.#recover();
        break;
      case "tool-ended":
        if (event.id === undefined) this.#tools.clear();
        else this.#tools.delete(event.id);
        break;
      case "denied":
        this.#denials.set(event.denial.tool, event.denial);
        break;
      case "text":
        if (!event.continues) this.#reply = new Tail(MAX_REPLY);
        this.#reply.add(event.text);
        break;
      case "resets":
        this.#resetsAt = event.at;
        break;
      case "retrying": {
        const { kind, retryAt = this.#resetsAt ?? 0 } = event.failure;
        // One more try can mend even a 401 or an overflow: it may refresh a token, or compact.
        const allowed = kind === "outage" ? this.#maxRetries : 1;
        this.#failure = event.failure;
        this.stage = ++this.#retries > allowed || retryAt - clock.now > MAX_OWN_WAIT_MS ? "hopeless" : "working";
        break;
      }
      case "failed":
        this.#failure = event.failure;
        this.stage = event.fatal ? "hopeless" : "over";
        break;
      case "finished":
        this.#recover();
        this.stage = "over";
    }
  }

  #recover(): void {
    this.#failure = this.#resetsAt = undefined;
    if (this.stage === "over") this.stage = "working";
  }

  #unexplained(job: ProcessResult, clock: Clock): AgentFailure {
    const after = `after ${Math.round(job.ms / 1000)} s`;
    if (job.end === "unstartable") return { kind: "missing-program", error: job.error };
    if (job.end === "timeout") return { kind: "out-of-time", error: `The time limit ended it ${after}.` };
    if (job.end === "idle") {
      return this.stage === "working"
        ? { kind: "outage", error: `The model stopped answering, and the call was ended ${after}.` }
        : { kind: "stall", error: `It printed nothing for the idle limit, and was ended ${after}.` };
    }
    if (job.end === "signalled") return { kind: "crash", error: `It was ended by ${job.signal}.` };
    const code = job.end === "exited" ? job.code : 0;
    if (code === 0) return { kind: "crash", error: "It exited without a result." };
    const kind = code === 126 || code === 127 ? "missing-program" : undefined;
    const failure = classify(this.stderr.text, clock, { kind });
    return { ...failure, error: failure.error || `It exited with status ${code}.` };
  }
}
