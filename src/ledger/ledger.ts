import { appendFileSync, closeSync, copyFileSync, existsSync, fsyncSync, openSync } from "node:fs";
import { apply } from "../core/run/apply.ts";
import { currentAttempt } from "../core/run/attempt.ts";
import type { Event } from "../core/run/events.ts";
import type { State } from "../core/run/state.ts";
import { writeDurably } from "../system/disk.ts";
import { type Entry, seal, toLine } from "./entry.ts";
import { fold, type History } from "./read.ts";

/** The one writer of a plan's events. Its holder must have the lock. */
export class Ledger {
  readonly state: State;
  readonly #file: number;
  #sum: string;
  #fault: unknown;

  /** `state` is the fold of `entries`, which from here on changes with each event. */
  constructor(path: string, { entries, intact }: History, state = fold(entries)) {
    if (!intact) {
      if (existsSync(path)) copyFileSync(path, `${path}.torn`);
      writeDurably(path, entries.map((entry) => `${toLine(entry)}\n`).join(""));
    }
    this.state = state;
    this.#sum = entries.at(-1)?.sum ?? "";
    this.#file = openSync(path, "a");
    // The last run may have died before its sync, and this one is about to act on what it wrote.
    fsyncSync(this.#file);
  }

  /** When this returns, the event is in the file and in the state. */
  append(event: Event, at: number): { entry: Entry; line: string } {
    // After a failed write the state is ahead of the disk, and one more line would bury a torn one.
    if (this.#fault) throw this.#fault;
    // The state must be what a later fold gives, so it sees the event as stored: a copy, with nothing undefined.
    const text = JSON.stringify(event);
    const stored: Event = JSON.parse(text);
    const before = this.#openAttempt();
    const { intent } = this.state;
    apply(this.state, JSON.parse(text), at);
    const attempt = isOfJobs(stored) ? undefined : (before ?? this.#openAttempt());
    const { entry, line } = seal({ ...this.state, intent }, stored, attempt ?? NO_ATTEMPT, this.#sum);
    try {
      appendFileSync(this.#file, `${line}\n`);
      if (!isFollowedAtOnce(stored)) fsyncSync(this.#file);
    } catch (error) {
      this.#fault = error;
      throw error;
    }
    this.#sum = entry.sum;
    return { entry, line };
  }

  close(): void {
    closeSync(this.#file);
  }

  #openAttempt() {
    const attempt = currentAttempt(this.state);
    return attempt && { task: attempt.task.id, task_attempt: attempt.try ?? attempt.task.attempts + 1 };
  }
}

/** Nothing is done on the word of these before the next intent, whose sync covers them. */
const isFollowedAtOnce = (event: Event) =>
  ("intent" in event && event.type !== "session-opened") ||
  event.type === "attempt-started" ||
  event.type === "task-done";

/** These are no part of the attempt that is in the checkout meanwhile. */
const isOfJobs = (event: Event) =>
  event.type.startsWith("job") || event.type === "worktree-failed" || (event.type === "session-opened" && !!event.job);

const NO_ATTEMPT = { task: null, task_attempt: null };
