import type { Tree } from "../core/changes.ts";
import type { AttemptSummary } from "../core/history.ts";
import { apply } from "../core/run/apply.ts";
import { isMove, movedTasks } from "../core/run/decisions.ts";
import { initialState } from "../core/run/initial.ts";
import type { State, Work } from "../core/run/state.ts";
import { type Entry, toEvent } from "./entry.ts";

export interface RecordedAttempt extends AttemptSummary {
  /** Of the entry that opened it. */
  seq: number;
  /** What it changed, as far as pawl has recorded. */
  work?: Work;
}

/** An entry, with every task that it concerns. Its own `task` names one at most, and none for a job. */
export interface AttributedEntry {
  entry: Entry;
  tasks: string[];
}

interface OpenAttempt {
  attempt: RecordedAttempt;
  /** The checkout's files when it began there, or when its job came to land. */
  base: Tree;
}

const ENDS: { [Type in Entry["type"]]?: AttemptSummary["end"] } = {
  "task-done": "accepted",
  "task-held": "accepted",
  "attempt-failed": "failed",
  "task-blocked": "blocked",
};

/** Replays a ledger, to learn whose each entry is and what each attempt changed. */
export function readAttempts(entries: readonly Entry[], isLive: boolean) {
  const state = initialState();
  const attempts: RecordedAttempt[] = [];
  const open = new Map<string, OpenAttempt>();

  function begin(id: string, seq: number, mates: string[] = []): void {
    const number = (state.tasks.get(id)?.attempts ?? 0) + 1;
    const known = open.get(id);
    if (known && !state.tasks.get(id)?.attempt?.job && known.attempt.work?.to === state.files.tree) return;
    const attempt = known?.attempt ?? { tasks: [id, ...mates], number, seq, end: isLive ? "open" : "interrupted" };
    if (!known) attempts.push(attempt);
    open.set(id, { attempt, base: state.files.tree });
  }

  const attributed = entries.map((entry): AttributedEntry => {
    const named = tasksNamedBy(entry, state);
    apply(state, toEvent(entry), Date.parse(entry.at));
    if (entry.type === "jobs-started") for (const id of named) begin(id, entry.seq);
    if (entry.type === "attempt-started" && entry.data.by !== "nobody") {
      begin(entry.data.task, entry.seq, entry.data.mates);
    }
    const tasks = entry.type === "decided" ? named : named.flatMap((id) => open.get(id)?.attempt.tasks ?? id);
    for (const [id, each] of open) {
      if (entry.type === "tree-read") each.base = entry.data.rebased[each.base] ?? each.base;
      if (!follow(state, id, each, ENDS[entry.type])) open.delete(id);
    }
    return { entry, tasks: [...new Set(tasks)] };
  });
  return { attributed, attempts };
}

/** `state` is from before the entry. */
function tasksNamedBy(entry: Entry, state: State): string[] {
  switch (entry.type) {
    case "jobs-started":
      return entry.data.jobs.map(({ task }) => task);
    case "jobs-ended":
      return state.intent?.type === "jobs-started" ? state.intent.jobs.map(({ task }) => task) : [];
    case "task-done":
      return [entry.data.task, ...state.held.map(({ id }) => id)];
    case "tree-read":
      return [entry.task ?? [], entry.data.reverted].flat();
    case "session-opened":
      return [entry.data.job ?? entry.task ?? []].flat();
    // A decision belongs to the task that it is about, whichever was open when it came.
    case "decided":
    case "decision-refused": {
      const { decision } = entry.data;
      const named = "task" in decision ? state.tasks.get(decision.task) : undefined;
      const isMoving = entry.type === "decided" && isMove(decision) && (named || decision.kind === "set-aside");
      return [named ?? [], isMoving ? movedTasks(state, decision) : []].flat().map(({ id }) => id);
    }
    default:
      return entry.task === null ? [] : [entry.task];
  }
}

/** Brings an open attempt up to date with the state, and says whether it is still open. */
function follow(state: State, id: string, { attempt, base }: OpenAttempt, end?: AttemptSummary["end"]): boolean {
  const task = state.tasks.get(id);
  // A hint ends the conversation, and the same attempt goes on from its partial work.
  if (!task?.attempt && (end || !task || state.active !== task)) {
    attempt.end = end ?? "withdrawn";
    return false;
  }
  const { tree, wanted } = state.files;
  const job = task?.attempt?.job;
  attempt.work = job ? job.work && { ...job.work } : { from: base, to: wanted?.isLanding ? wanted.to : tree };
  return true;
}
