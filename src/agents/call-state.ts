import type { AgentFailure, Denial } from "../core/agent.ts";
import type { ProcessResult } from "../system/supervisor-types.ts";
import type { AgentEvent, Clock } from "./adapter.ts";
import type { AgentResult } from "./agent.ts";
import { classify, withReset } from "./classify.ts";
import { Tail } from "./tail.ts";

const MAX_REPLY = 1_000_000;
const MAX_STDERR = 32_000;
const MAX_DENIALS = 10;
/** Longer waits are pawl's to make: it can show them, survive a restart in them, or turn to another agent. */
const MAX_OWN_WAIT_MS = 60_000;

/** The fold of one call's events: where it stands, and so what its end means. It has no I/O and no clock. */
export class CallState {
  readonly stderr = new Tail(MAX_STDERR);
  /** `over`: it has said its last word. `fatal`: it should be stopped now. */
  stage: "starting" | "working" | "over" | "fatal" = "starting";
  readonly #maxRetries: number;
  readonly #tools = new Map<string, unknown>();
  readonly #denials = new Map<string, Denial>();
  #reply = new Tail(MAX_REPLY);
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
    return this.stage === "over" || this.stage === "fatal";
  }

  inputOf(tool: string): unknown {
    return this.#tools.get(tool);
  }

  take(event: AgentEvent, clock: Clock): void {
    if (this.stage !== "fatal") this.#advance(event, clock);
  }

  /** `exit.end` is `aborted` both when the caller interrupts, and when the driver ends an agent that is done. */
  result(exit: ProcessResult, clock: Clock): AgentResult {
    if (this.settled && !this.#failure) {
      return { end: "replied", reply: this.#reply.text, denials: [...this.#denials.values()] };
    }
    if (!this.settled && exit.end === "aborted") return { end: "interrupted" };
    const failure = this.#failure ?? this.#unexplained(exit, clock);
    return { end: "failed", failure: withReset(failure, this.#resetsAt, clock) };
  }

  #advance(event: AgentEvent, clock: Clock): void {
    switch (event.type) {
      case "asking":
        this.stage = "working";
        break;
      case "tool-started":
        this.#tools.set(event.id, event.input);
        this.#retries = 0;
        this.#recover();
        break;
      case "tool-ended":
        if (event.id === undefined) this.#tools.clear();
        else this.#tools.delete(event.id);
        break;
      case "denied":
        if (this.#denials.size < MAX_DENIALS)
          this.#denials.set(`${event.denial.tool} ${event.denial.fix}`, event.denial);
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
        if (!event.bounded) this.#retries++;
        this.stage = this.#retries > allowed || retryAt - clock.now > MAX_OWN_WAIT_MS ? "fatal" : "working";
        break;
      }
      case "failed":
        this.#failure = event.failure;
        this.stage = event.fatal ? "fatal" : "over";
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

  #unexplained(exit: ProcessResult, clock: Clock): AgentFailure {
    const after = `after ${Math.round(exit.ms / 1000)} s`;
    if (exit.end === "unstartable") return { kind: "missing-program", error: exit.error };
    if (exit.end === "timeout") return { kind: "out-of-time", error: `The time limit ended it ${after}.` };
    if (exit.end === "idle") {
      return this.stage === "working"
        ? { kind: "outage", error: `The model stopped answering, and the call was ended ${after}.` }
        : { kind: "stall", error: `It printed nothing for the idle limit, and was ended ${after}.` };
    }
    if (exit.end === "signalled") return { kind: "crash", error: `It was ended by ${exit.signal}.` };
    const code = exit.end === "exited" ? exit.code : 0;
    if (code === 0) return { kind: "crash", error: "It exited without a result." };
    const kind = code === 126 || code === 127 ? "missing-program" : undefined;
    const failure = classify(this.stderr.text, clock, { kind });
    return { ...failure, error: failure.error || `It exited with status ${code}.` };
  }
}
