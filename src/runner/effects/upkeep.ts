import type { Tree } from "../../core/changes.ts";
import { taskOf } from "../../core/schedule.ts";
import { deadEndOf } from "../../knowledge/scratchpad.ts";
import { sleepUntil } from "../../process/sleep.ts";
import { capture } from "../aftermath.ts";
import { letters } from "../inbox.ts";
import type { Effect, Open, Session } from "../session.ts";

export const restore: Effect<"restore-started"> = async (session, intent) => {
  const tree = await targetOf(session, intent);
  await session.workspace.keep("snapshots", tree);
  await session.workspace.restore(await capture(session), tree, intent.keepAs);
  return { type: "restore-ended", intent: intent.seq, tree };
};

export const targetOf = async ({ workspace, state }: Session, { to, paths }: Open<"restore-started">): Promise<Tree> =>
  paths ? workspace.graft(state.files.tree, to, paths) : to;

export const editPlan: Effect<"plan-edit-started"> = async ({ own }, { seq, edits }) => {
  own.reclaim(seq);
  own.editPlan(edits);
  return { type: "plan-edit-ended", intent: seq };
};

export const nameRepair: Effect<"repair-started"> = async ({ own }, { seq, after }) => {
  const [task = ""] = own.document.newIds(after, 1, "repair");
  return { type: "repair-ended", intent: seq, task };
};

export const noteDeadEnd: Effect<"dead-end-started"> = async ({ own, state, places }, { seq, task }) => {
  const entry = deadEndOf(taskOf(state, task), state.now);
  // Its time is left out, because a crash may have come between the write and its record.
  const isWritten = own.scratchpad.endsWith(entry.slice(entry.indexOf("]")));
  if (!isWritten) own.write(places.scratchpad, own.scratchpad + entry);
  return { type: "dead-end-ended", intent: seq };
};

export const wait: Effect<"wait-started"> = async ({ places, signal }, { seq, until }) => {
  await sleepUntil(until, signal, () => letters(places).length > 0);
  return { type: "wait-ended", intent: seq };
};
