import type { Tree } from "../core/changes.ts";
import type { AttemptSummary } from "../core/history.ts";
import { apply } from "../core/run/apply.ts";
import { tryOf } from "../core/run/attempt.ts";
import { isMove, movedTasks } from "../core/run/decisions.ts";
import type { JobId } from "../core/run/events.ts";
import { initialState } from "../core/run/initial.ts";
import type { Attempt, State, Work } from "../core/run/state.ts";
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
  id: JobId;
  attempt: RecordedAttempt;
  /** The checkout's files when it began there, or when its job came to land. */
  base: Tree;
}

const ENDS: { [Type in Entry["type"]]?: AttemptSummary["end"] } = {
  "task-done": "accepted",
  "task-held": "accepted",
  "attempt-failed": "failed",
  "task-blocked": "blocked",
  "try-chosen": "not-chosen",
};

/** Replays a ledger, to learn whose each entry is and what each attempt changed. */
export function readAttempts(entries: readonly Entry[], isLive: boolean) {
  const state = initialState();
  const attempts: RecordedAttempt[] = [];
  const open = new Map<string, OpenAttempt>();

  function begin({ task, try: tried }: JobId, seq: number, mates: string[] = []): void {
    const id = { task, try: tried };
    const known = open.get(keyOf(id));
    if (known && !attemptFor(state, id)?.job && known.attempt.work?.to === state.files.tree) return;
    const number = tried ?? (state.tasks.get(task)?.attempts ?? 0) + 1;
    const attempt = known?.attempt ?? { tasks: [task, ...mates], number, seq, end: isLive ? "open" : "interrupted" };
    if (!known) attempts.push(attempt);
    open.set(keyOf(id), { id, attempt, base: state.files.tree });
  }

  const attributed = entries.map((entry): AttributedEntry => {
    const named = tasksNamedBy(entry, state);
    apply(state, toEvent(entry), Date.parse(entry.at));
    if (entry.type === "jobs-started") for (const job of entry.data.jobs) begin(job, entry.seq);
    if (entry.type === "attempt-started" && entry.data.by !== "nobody") {
      const { task, mates } = entry.data;
      begin({ task, try: state.tasks.get(task)?.attempt?.try }, entry.seq, mates);
    }
    const sharing = (task: string) => open.get(keyOf({ task }))?.attempt.tasks ?? task;
    const tasks = entry.type === "decided" ? named : named.flatMap(sharing);
    for (const [key, each] of open) {
      if (entry.type === "tree-read") each.base = entry.data.rebased[each.base] ?? each.base;
      if (!follow(state, each, entry)) open.delete(key);
    }
    return { entry, tasks: [...new Set(tasks)] };
  });
  return { attributed, attempts };
}

const keyOf = (id: JobId) => `${id.try ?? ""} ${id.task}`;

/** A try is the task's own attempt while it is judged, and once it is chosen. */
function attemptFor(state: State, id: JobId): Attempt | undefined {
  const own = state.tasks.get(id.task)?.attempt;
  return own && own.try === id.try ? own : tryOf(state, id)?.attempt;
}

/** `state` is from before the entry. */
function tasksNamedBy(entry: Entry, state: State): string[] {
  switch (entry.type) {
    case "jobs-started":
      return entry.data.jobs.map(({ task }) => task);
    case "jobs-ended":
      return state.openJobs.get(entry.data.intent)?.map(({ task }) => task) ?? [];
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
function follow(state: State, { id, attempt, base }: OpenAttempt, entry: Entry): boolean {
  const task = state.tasks.get(id.task);
  const present = attemptFor(state, id);
  const end = ENDS[entry.type];
  // A hint ends the conversation, and the same attempt goes on from its partial work.
  if (!present && (end || !task || state.active !== task || id.try !== undefined)) {
    attempt.end = end ?? "withdrawn";
    return false;
  }
  const { tree, wanted } = state.files;
  const job = present?.job;
  attempt.work = job ? job.work && { ...job.work } : { from: base, to: wanted?.isLanding ? wanted.to : tree };
  return true;
}
