import type { Pin, PlanDocument } from "./source.ts";

/** Clears each box that is ticked in `document` and was not in `known`, and gives their ids. */
export function removeNewTicks(document: PlanDocument, known: readonly Pin[]): string[] {
  const earned = new Set(known.filter(({ mark }) => mark === "done").map(({ id }) => id));
  const ids = document.plan.tasks.filter(({ id, mark }) => mark === "done" && !earned.has(id)).map(({ id }) => id);
  document.apply(ids.map((task) => ({ kind: "untick", task })));
  return ids;
}
