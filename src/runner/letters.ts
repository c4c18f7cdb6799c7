import type { Tree } from "../core/changes.ts";
import { movesFor, objection, restoredTask } from "../core/decisions.ts";
import { PawlError } from "../core/errors.ts";
import type { Event } from "../core/events.ts";
import { taskOf } from "../core/schedule.ts";
import { readPlan } from "../plan/document.ts";
import { isWhole } from "./aftermath.ts";
import { outlineOf } from "./find-plan.ts";
import { discard, type Letter, letters } from "./inbox.ts";
import { pinPlan } from "./pins.ts";
import type { Session } from "./session.ts";
import { forgetTestLists } from "./test-lists.ts";

/** Moves the oldest waiting decision from the inbox to the ledger. False when there is none. */
export async function takeLetter(session: Session): Promise<boolean> {
  const [letter] = letters(session.places);
  if (!letter) return false;
  if (!session.state.decisions.has(letter.id)) session.record(await answer(session, letter));
  discard(session.places, letter.id);
  return true;
}

/** Tells the ledger what the plan now says. */
export function recordPlan(session: Session): void {
  const { places, own, mask } = session;
  const plan = outlineOf(own.document.plan, mask, session.routeOf);
  session.record({ type: "plan-read", pin: pinPlan(places, own.document), plan });
}

async function answer(session: Session, { id, decision, edit }: Letter): Promise<Event> {
  try {
    const why = objection(session.state, decision);
    if (why) throw new PawlError("usage", why);
    if (edit) takeEdit(session, edit);
    const moves = decision.kind === "restore" || decision.kind === "rewind";
    const tree = moves ? await destination(session, decision.kind as "restore" | "rewind", decision.task) : undefined;
    return { type: "decided", id, decision, tree };
  } catch (error) {
    if (!(error instanceof PawlError) || error.kind === "fault") throw error;
    return { type: "decision-refused", id, decision, why: error.message };
  }
}

async function destination(session: Session, kind: "restore" | "rewind", id: string): Promise<Tree> {
  const { state, workspace, places } = session;
  const staysBelow = kind === "restore" && restoredTask(state);
  let tree = staysBelow ? state.files.tree : (state.active?.base ?? state.files.tree);
  for (const move of movesFor(state, kind, taskOf(state, id))) {
    if (!(await isWhole(session, move))) throw new PawlError("usage", `This clone has no snapshot of ${id}.`);
    const merged = await workspace.merge(tree, move.from, move.to);
    if ("conflicts" in merged) {
      const paths = merged.conflicts.slice(0, 10).join(", ");
      throw new PawlError("usage", `Later edits to ${paths} are in the way. \`pawl diff ${id}\` shows its work.`);
    }
    tree = merged.tree;
  }
  await workspace.keep("snapshots", tree);
  forgetTestLists(places);
  return tree;
}

/** The run went on while the person was editing, so what it wrote meanwhile is written again into their text. */
function takeEdit(session: Session, { before, after }: NonNullable<Letter["edit"]>): void {
  const { own, places, state } = session;
  const read = (text: string) => readPlan(text, { path: places.planPath, pinned: own.document.plan.tasks });
  const seen = new Map(read(before).plan.tasks.map(({ id, mark }) => [id, mark]));
  const document = read(after);
  document.apply(
    state.plan.written.filter((edit) => {
      if (edit.kind === "add") return edit.tasks.some(({ id }) => !seen.has(id));
      if (edit.kind === "status") return true;
      const mark = own.task(edit.task)?.mark;
      return mark !== seen.get(edit.task) && (mark === "done") === (edit.kind === "tick");
    }),
  );
  own.replacePlan(document);
  recordPlan(session);
}
