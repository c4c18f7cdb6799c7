import type { CheckResult } from "../../core/checks.ts";
import type { JobId } from "../../core/run/events.ts";
import type { Entry } from "../../ledger/entry.ts";

/** One thing that is going on: an attempt at a task, or a step of the run itself, such as a gate. */
export interface Lane {
  task?: string;
  /** What a step is. */
  words?: string;
  since: number;
  /** How many jobs it has at work. */
  jobs?: number;
  /** The numbers of its tries, or of the one in the checkout. */
  tries?: number[];
  /** Set when its jobs have ended, and it waits for its turn to be checked. */
  until?: number;
  activity?: string;
}

/** Its work is not in the checkout. */
const isAway = ({ jobs, until }: Lane) => jobs !== undefined || until !== undefined;

const STEPS: Partial<Record<string, string>> = {
  setup: "Setting up",
  teardown: "Tearing down",
  baseline: "Checks before any work",
  review: "Review",
  split: "Splitting a task",
  discover: "Discovery",
  plan: "Planning",
  compound: "Writing down what was learned",
};

/** What a run is doing now, which its status does not say. It has no I/O and no clock. */
export class LiveState {
  readonly startedAt: number;
  lanes: Lane[] = [];
  checks: { name: string; result?: CheckResult }[] = [];
  wait?: { since: number; until: number; agent: string; reason: string };
  /** The tasks that this run has finished, and the time that it had worked by the last of them. */
  readonly #pace = { tasks: 0, ms: 0 };
  #waitedMs = 0;

  constructor(startedAt: number) {
    this.startedAt = startedAt;
  }

  takeEvent(entry: Entry): void {
    const since = Date.parse(entry.at);
    const step = (words?: string) => {
      if (words && !this.lanes.some(({ task }) => task)) this.lanes = [{ words, since }];
    };
    switch (entry.type) {
      case "attempt-started":
        this.#end(entry.task);
        // The checkout's lane is the last, just above its checks.
        this.#add({ task: entry.data.task, since, tries: entry.task_attempt ? [entry.task_attempt] : undefined });
        break;
      case "jobs-started":
        for (const job of entry.data.jobs) this.#beginJob(job, since);
        break;
      case "job-ended":
        for (const lane of this.lanes)
          if (lane.task === entry.task && lane.jobs && --lane.jobs === 0) lane.until = since;
        break;
      case "try-judged":
        for (const lane of this.lanes) if (lane.task === entry.task) lane.until = since;
        break;
      case "try-chosen":
        for (const lane of this.lanes) if (lane.task === entry.task) lane.until = undefined;
        break;
      case "decided":
        if (entry.data.decision.kind === "skip") this.#end(entry.data.decision.task);
        break;
      case "call-started":
        step(STEPS[entry.data.topic]);
        this.takeActivity(
          `${entry.data.agent} is ${entry.data.topic === "opinion" ? "giving a second opinion" : "at work"}`,
        );
        break;
      case "check-started":
        step(entry.data.purpose === "gate" ? `The ${entry.data.tier} gate` : STEPS[entry.data.purpose]);
        this.checks = [];
        break;
      case "proof-started":
        step("Proving");
        break;
      case "commit-started":
        this.checks = [];
        step("Committing");
        break;
      case "wait-started":
        this.wait = { ...entry.data, since };
        break;
      case "wait-ended":
        this.#waitedMs += since - (this.wait?.since ?? since);
        this.wait = undefined;
        break;
      case "task-done":
      case "task-held":
      case "task-blocked":
        this.#pace.tasks++;
        this.#pace.ms = this.#workedMs(since);
        this.#end(entry.task);
        break;
      case "attempt-failed":
      case "attempt-withdrawn":
        this.#end(entry.task);
        break;
      case "gate-passed":
      case "run-ended":
        this.lanes = [];
        this.checks = [];
    }
  }

  takeActivity(text: string, task?: string): void {
    const lane = this.lanes.find((each) => (task === undefined ? !isAway(each) : each.task === task));
    if (lane) lane.activity = text;
    if (!lane?.jobs) this.checks = [];
  }

  /** Without a result, the check has begun. */
  takeCheck(name: string, result?: CheckResult): void {
    for (const lane of this.lanes) if (!lane.jobs) lane.activity = undefined;
    this.checks = this.checks.filter((check) => check.name !== name);
    if (result?.status !== "skipped") this.checks.push({ name, result });
  }

  /** How long `open` more tasks take at this run's pace, waits left out. Nothing until one has ended. */
  msLeft(open: number, now: number): number | undefined {
    const { tasks, ms } = this.#pace;
    if (tasks === 0 || open === 0) return undefined;
    const each = ms / tasks;
    // A task that overruns is taken to be nearly done, and never to have shortened the others.
    const present = Math.max(each - (this.#workedMs(now) - ms), each / 4);
    return present + each * (open - 1) + Math.max((this.wait?.until ?? now) - now, 0);
  }

  #workedMs(now: number): number {
    return (this.wait?.since ?? now) - this.startedAt - this.#waitedMs;
  }

  /** A task's lane takes the place of a step's, and only one is in the checkout. */
  #add(lane: Lane): void {
    const others = this.lanes.filter(
      (other) => other.task && other.task !== lane.task && (isAway(lane) || isAway(other)),
    );
    this.lanes = [...others, lane].sort((one, other) => Number(isAway(other)) - Number(isAway(one)));
  }

  #beginJob({ task, try: number }: JobId, since: number): void {
    const { jobs = 0, tries = [] } = this.lanes.find((lane) => lane.task === task && lane.jobs) ?? {};
    if (!this.lanes.some((lane) => lane.task && !isAway(lane))) this.checks = [];
    this.#add({ task, since, jobs: jobs + 1, tries: number ? [...new Set([...tries, number])] : undefined });
  }

  #end(task: string | null): void {
    this.lanes = this.lanes.filter((lane) => lane.task !== task);
    this.checks = [];
  }
}
