import type { PlanEdit } from "../../plan.ts";
import type { TaskOutline } from "../events.ts";
import { initialTask } from "../initial.ts";
import { isBlocker } from "../schedule.ts";
import type { State, Task } from "../state.ts";
import type { Handlers } from "./handlers.ts";
import { notePlan } from "./lifecycle.ts";
import { dropJob, intentOf, invalidateGates, reopen, shelve, shelveIfWaiting, skip } from "./transitions.ts";

export const planEvents: Handlers = {
  "plan-read"(state, { pin, isLayout, plan: { tasks: outlines, ...plan } }) {
    state.plan = { ...state.plan, ...plan, pin, written: [], unwritten: [], digest: undefined, statuses: new Map() };
    state.tasks = new Map(outlines.map((outline) => [outline.id, takeIn(state, outline)]));

    const remains = (task: Task) => state.tasks.get(task.id) === task;
    if (state.active && !remains(state.active)) shelve(state, state.active);
    shelveIfWaiting(state);
    state.held = state.held.filter((task) => remains(task) && task.state === "held");
    state.deadEnds = state.deadEnds.filter((id) => state.tasks.has(id));
    for (const step of ["ungated", "unreviewed", "uncommitted"] as const) {
      state.gate[step] = state.gate[step].filter(remains);
    }
    if (isLayout) return;
    // The file holds a person's edit, until git is seen to have it. One that pawl drafted belongs to the feature.
    const others = state.files.userPaths.filter((path) => path !== state.plan.path);
    state.files.userPaths = state.lifecycle?.plan.isAgents ? others : [...others, state.plan.path];
    // The plan names checks of its own, which may be new.
    invalidateGates(state);
    notePlan(state);
  },

  "plan-edit-ended"(state, { digest }) {
    const { edits } = intentOf(state, "plan-edit-started");
    state.plan.digest = digest;
    state.plan.unwritten = state.plan.unwritten.slice(edits.length);
    for (const edit of edits) noteWritten(state, edit);
  },

  "dead-end-ended"(state) {
    state.deadEnds.shift();
  },
};

function noteWritten(state: State, edit: PlanEdit): void {
  state.plan.written.push(edit);
  if (edit.kind !== "tick" && edit.kind !== "untick") return;
  const task = state.tasks.get(edit.task);
  if (task) task.mark = edit.kind === "tick" ? "done" : "open";
}

/** A stored outline leaves out what is not set. */
const UNSET: Partial<TaskOutline> = {
  phase: undefined,
  parallel: undefined,
  priority: undefined,
  dependsStated: undefined,
  command: undefined,
  proseVerify: undefined,
  agent: undefined,
  isDelicate: undefined,
  isLarge: undefined,
  buildsPage: undefined,
};

/** Only a mark that differs from the last one seen is a person's act: a box that a crash left empty is not. */
function takeIn(state: State, outline: TaskOutline): Task {
  const known = state.tasks.get(outline.id);
  const isOver = known?.state === "done" || known?.block !== undefined;
  const isReplaced = isOver && outline.mark !== "done" && !sameWording(known.title, outline.title);
  const task = known && !isReplaced ? known : initialTask({ id: outline.id, title: outline.title });
  const was = { mark: task.mark, human: task.human, verify: task.verify.join("\n"), digest: task.digest };
  // A tick's note becomes part of the title in the file, but not here.
  const title = task.tickNote && outline.title.startsWith(task.title) ? task.title : outline.title;
  Object.assign(task, UNSET, outline, { title });

  if (task.verify.join("\n") !== was.verify) task.before = undefined;
  if (task.mark !== was.mark || (task.mark === "open" && task.human !== was.human)) followMark(state, task);
  // To correct a blocked task's text is to act on it.
  else if (isBlocker(task) && (task.verify.join("\n") !== was.verify || (was.digest && was.digest !== task.digest)))
    reopen(state, task);
  return task;
}

const sameWording = (one: string, other: string) => one.startsWith(other) || other.startsWith(one);

function followMark(state: State, task: Task): void {
  if (task.mark === "done") claim(state, task);
  else if (task.mark === "skipped") skip(state, task);
  else {
    reopen(state, task);
    if (task.mark === "open" && (!task.human || task.optional)) return;
    shelve(state, task);
    task.state = "blocked";
    task.block = task.human
      ? { cause: "person", reason: "The plan gives this step to a person." }
      : { cause: "plan", reason: "The plan marks it as blocked." };
  }
}

/** A person's tick accepts whatever work of that task is in the tree. */
function claim(state: State, task: Task): void {
  if (task.state === "done") return;
  dropJob(task);
  if (state.active === task || task.state === "held") state.gate.ungated.push(task);
  if (state.active === task) state.active = task.attempt = undefined;
  task.state = "done";
  task.evidence = "claimed";
  task.block = undefined;
}
