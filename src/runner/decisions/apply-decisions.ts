import type { Tree } from "../../core/changes.ts";
import { PawlError } from "../../core/errors.ts";
import {
  changesFor,
  isMove,
  type Move,
  objection,
  restoredTask,
  rewoundBefore,
  waitsForJobs,
} from "../../core/run/decisions.ts";
import type { Event } from "../../core/run/events.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { readPlan } from "../../plan/document.ts";
import type { RunContext } from "../context.ts";
import { pinPlan } from "../files/pins.ts";
import { isWhole } from "../git/capture-changes.ts";
import { outlineOf } from "../start/plan-changes.ts";
import { discardDecision, type PendingDecision, pendingDecisions, takeDecision } from "./inbox.ts";

/** The oldest decision, unless a job must end first. */
export function dueDecision({ planPaths, state }: RunContext): PendingDecision | undefined {
  const [pending] = pendingDecisions(planPaths);
  return pending && !waitsForJobs(state, pending.decision) ? pending : undefined;
}

/** Moves the oldest waiting decision from the inbox to the ledger. False when there is none. */
export async function applyNextDecision(context: RunContext): Promise<boolean> {
  const pending = dueDecision(context);
  if (!pending) return false;
  const isDue = takeDecision(context.planPaths, pending.id) && !context.state.decisions.has(pending.id);
  if (isDue) context.record(await answer(context, pending));
  discardDecision(context.planPaths, pending.id);
  return true;
}

/** Tells the ledger what the plan now says. */
export function recordPlan(context: RunContext): void {
  const { planPaths, managed, mask } = context;
  const plan = outlineOf(managed.document.plan, mask, context.routeOf);
  context.record({ type: "plan-read", pin: pinPlan(planPaths, managed.document), plan });
}

async function answer(context: RunContext, { id, decision, edit }: PendingDecision): Promise<Event> {
  try {
    const why = objection(context.state, decision);
    if (why) throw new PawlError("usage", why);
    if (edit) await takeEdit(context, edit, decision.kind === "edit" && decision.isProposal);
    const tree = isMove(decision) ? await destination(context, decision) : undefined;
    return { type: "decided", id, decision, tree };
  } catch (error) {
    if (!(error instanceof PawlError) || error.kind === "fault") throw error;
    return { type: "decision-refused", id, decision, why: error.message };
  }
}

async function destination(context: RunContext, move: Move): Promise<Tree> {
  const { state, workspace } = context;
  const id = "task" in move ? move.task : "its tasks";
  const staysBelow = move.kind === "restore" && restoredTask(state);
  let tree = staysBelow ? state.files.tree : (state.active?.base ?? state.files.tree);
  for (const change of changesFor(state, move)) {
    if (!(await isWhole(context, change))) throw new PawlError("usage", `This clone has no snapshot of ${id}.`);
    const merged = await workspace.merge(tree, change.from, change.to);
    if ("conflicts" in merged) {
      const earlier = move.kind === "restore" ? rewoundBefore(state, taskOf(state, id)).map((task) => task.id) : [];
      if (earlier[0]) {
        const message = `${id} builds on the rewound work of ${earlier.join(", ")}. Restore that first: pawl restore ${shellWord(earlier[0])}`;
        throw new PawlError("usage", message);
      }
      const paths = merged.conflicts.slice(0, 10).join(", ");
      throw new PawlError(
        "usage",
        `Later edits to ${paths} are in the way of the work of ${id}. \`pawl diff\` shows what a task changed.`,
      );
    }
    tree = merged.tree;
  }
  await workspace.keep("snapshots", tree);
  return tree;
}

/** The run went on while the person was editing, so what it wrote meanwhile is written again into their text. */
async function takeEdit(
  context: RunContext,
  { before, after }: NonNullable<PendingDecision["edit"]>,
  isProposal = false,
): Promise<void> {
  const { managed, planPaths, state } = context;
  const read = (text: string) => readPlan(text, { path: planPaths.address, pinned: managed.document.plan.tasks });
  const seen = new Map(read(before).plan.tasks.map(({ id, mark }) => [id, mark]));
  const written = state.plan.written.filter((edit) => {
    if (edit.kind === "add") return edit.tasks.some(({ id }) => !seen.has(id));
    if (edit.kind === "status") return true;
    const mark = managed.task(edit.task)?.mark;
    return mark !== seen.get(edit.task) && (mark === "done") === (edit.kind === "tick");
  });
  // The ledger forgets its own edits each time that it reads the plan.
  const isTicked = (id: string) => written.some((edit) => edit.kind === "tick" && edit.task === id);
  for (const { id, tickNote: note, mark } of isProposal ? state.tasks.values() : [])
    if (mark === "done" && seen.get(id) === "open" && !isTicked(id)) written.push({ kind: "tick", task: id, note });
  const updated = (text: string) => {
    const document = read(text);
    document.apply(written);
    return document;
  };
  // A proposal may have waited while the plan took other edits.
  const texts = [managed.document, updated(before), updated(after)].map((document) => document.text());
  managed.replacePlan(isProposal ? read(await context.workspace.joinTexts(texts)) : updated(after));
  recordPlan(context);
}
