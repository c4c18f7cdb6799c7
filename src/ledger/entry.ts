import { hash } from "node:crypto";
import { blockersOf } from "../core/replies.ts";
import type { Event } from "../core/run/events.ts";
import type { Stage, State } from "../core/run/state.ts";
import { narrate } from "./narrate.ts";

/** The newest format that this pawl can read. */
export const FORMAT_VERSION = 2;

/** Format 2 lets jobs overlap other effects, and has tries. Only the entries that begin those shut out an older pawl. */
const formatOf = ({ type }: Event) => (type === "jobs-started" || type === "tries-started" ? 2 : 1);

/** An event as it is stored, printed by `--json`, and yielded by the library. */
export type Entry = Envelope & Body<Event>;

type Body<Each> = Each extends Event ? { type: Each["type"]; data: Omit<Each, "type"> } : never;

export interface Envelope {
  v: number;
  seq: number;
  at: string;
  phase: Stage;
  phase_visit: number;
  cycle: number;
  task: string | null;
  task_attempt: number | null;
  blockers: number;
  outcome: string | null;
  /** The path of the log that bears it out. */
  evidence: string | null;
  /** For people: a headline, then any details. Bookkeeping has none. */
  message?: string;
  /** Covers this entry and, through the one before it, all of them. */
  sum: string;
}

/** The entry and the line for an event that has just been applied to `state`. `attempt` is the one that was open before it. */
export function seal(
  state: State,
  event: Event,
  attempt: Pick<Envelope, "task" | "task_attempt">,
  previous: string,
): { entry: Entry; line: string } {
  const { type, ...data } = event;
  const task = "task" in event && event.task !== undefined ? event.task : attempt.task;
  const unsealed = {
    v: formatOf(event),
    seq: state.seq,
    at: new Date(state.now).toISOString(),
    type,
    phase: state.stage.name,
    phase_visit: state.stage.visit,
    cycle: state.stage.cycle,
    task,
    task_attempt: ("try" in event && event.try) || (task === attempt.task ? attempt.task_attempt : null),
    blockers: state.blocks,
    outcome: outcomeOf(event),
    evidence: evidenceOf(event),
    message: narrate(state, event),
    data,
  };
  const text = toLine(unsealed).slice(0, -1);
  const entry = Object.assign(unsealed, { sum: checksum(previous, text) });
  return { entry: entry as Entry, line: `${text},"sum":"${entry.sum}"}` };
}

export const toEvent = ({ type, data }: Entry): Event => ({ type, ...data }) as Event;

/** One line of JSON, with nothing in it that could end an HTML comment or command a terminal. */
export const toLine = (entry: object): string =>
  JSON.stringify(entry).replace(
    /[<>\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** The entry on this line, if it is whole and follows the one whose checksum is `previous`. */
export function fromLine(line: string, previous: string): Entry | undefined {
  const end = line.lastIndexOf(',"sum":"');
  const isWhole = end > 0 && line.slice(end) === `,"sum":"${checksum(previous, line.slice(0, end))}"}`;
  return isWhole ? JSON.parse(line) : undefined;
}

const checksum = (previous: string, text: string) => hash("sha256", previous + text).slice(0, 16);

function outcomeOf(event: Event): string | null {
  switch (event.type) {
    case "call-ended":
    case "job-ended":
      return event.answer.end === "failed" ? event.answer.failure.kind : event.answer.end;
    case "check-ended":
      return event.results
        ? event.results.some(({ status }) => status === "failed")
          ? "FAIL"
          : "PASS"
        : "interrupted";
    case "commit-ended":
      return event.landing.end;
    case "task-done":
    case "gate-passed":
    case "draft-taken":
      return "PASS";
    case "attempt-failed":
      return "FAIL";
    case "try-judged":
      return event.result.end === "passed" ? "PASS" : "FAIL";
    case "review-taken":
      return blockersOf(event.findings).length > 0 ? "FAIL" : "PASS";
    case "compound-skipped":
      return "SKIPPED";
    case "task-blocked":
    case "gate-blocked":
      return "BLOCKED";
    case "run-ended":
      return event.verdict;
    default:
      return null;
  }
}

function evidenceOf(event: Event): string | null {
  if (event.type === "call-ended" || event.type === "job-ended") return event.log;
  if (event.type === "save-ended") return event.path;
  if (event.type === "check-ended") return event.results?.findLast(({ log }) => log)?.log ?? null;
  return event.type === "attempt-failed" ? (event.failure.log ?? null) : null;
}
