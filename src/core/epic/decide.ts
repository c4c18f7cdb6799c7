import { footingOf } from "./base-branch.ts";
import { endingOf } from "./ending.ts";
import { descendants, inOrder, storiesOf } from "./graph.ts";
import { blockersIn } from "./labels.ts";
import { recordOf, spentOn, stateOf, storiesThatAre, storyIn, walkFor } from "./states.ts";
import type { EpicAction, EpicRun, EpicView } from "./view.ts";

/**
 * What to do next. The caller does it, reads the forge again, and asks again, until `end`.
 * Starting, re-entry and takeover are all this one order: block walks, live claims, stale claims, new work.
 */
export function decideEpic(view: EpicView, run: EpicRun): EpicAction[] {
  const halted = new Set(storiesThatAre(view, "merged", "ejected", "blocked"));
  const stops = run.running.filter((story) => halted.has(story)).map((story): EpicAction => ({ type: "stop", story }));
  const mending = nextWalk(view, run) ?? unblocks(view);
  if (mending.length > 0) return [...stops, ...mending];

  const maxCost = view.record?.maxCost ?? run.maxCost;
  const record = recordOf(view, maxCost);
  const records: EpicAction[] = isSame(record, view.record) ? [] : [{ type: "record", record }];

  const others = storiesOf(view.graph).filter((story) => !run.running.includes(story));
  const claimed = (state: string) => others.filter((story) => storyIn(view, story).claim?.state === state);
  const sweeps = claimed("stale").filter((story) => halted.has(story));
  const starts = startable(view, run, maxCost).slice(0, Math.max(0, run.jobs - run.running.length));
  const elsewhere = claimed("live").filter((story) => !halted.has(story));
  const isOver = run.running.length + starts.length + elsewhere.length === 0;
  return [
    ...stops,
    ...records,
    ...sweeps.map((story): EpicAction => ({ type: "sweep", story })),
    ...starts,
    isOver ? endingOf(view, run, maxCost) : { type: "wait", elsewhere },
  ];
}

/** Keys are issue numbers or in a fixed order, so equal values have equal text. */
const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function nextWalk(view: EpicView, { running }: EpicRun): EpicAction[] | undefined {
  const ejected = storiesThatAre(view, "ejected");
  const { walking, record } = view;
  // A walk for a story that has been seen to since has nothing left to label.
  if (walking !== undefined && !ejected.includes(walking)) {
    return [{ type: "walk", ejected: walking, descendants: [], labelled: [] }];
  }
  // A turn that is still open is about to say why its story was ejected.
  const due = walking === undefined ? ejected.filter((story) => !running.includes(story)) : [walking];
  const walks = due.map((story) => walkFor(view, story));
  const open = walks.find(
    (walk) =>
      walk.ejected === walking || !record?.labelled?.[walk.ejected] || walk.labelled.length < walk.descendants.length,
  );
  return open && [open];
}

/** A label that the graph does not explain is a person's, and stays until the story that it names is merged. */
function unblocks(view: EpicView): EpicAction[] {
  const labelled = storiesOf(view.graph).map((story) => ({ story, blockers: blockersIn(storyIn(view, story).labels) }));
  const inEpic = new Set(labelled.flatMap(({ blockers }) => blockers).filter((blocker) => blocker in view.graph));
  return [...inEpic].flatMap((blocker) => {
    const state = stateOf(view, blocker);
    const explained = new Set(descendants(view.graph, blocker));
    const stillBehind = new Set(state === "ejected" ? walkFor(view, blocker).descendants : []);
    return labelled
      .filter(({ blockers }) => blockers.includes(blocker))
      .filter(({ story }) => state === "merged" || (explained.has(story) && !stillBehind.has(story)))
      .map(({ story }): EpicAction => ({ type: "unblock", story, blocker }));
  });
}

/** A story has one turn in a run, and another whenever what it stands on changes. */
function startable(view: EpicView, run: EpicRun, maxCost: number | undefined): EpicAction[] {
  const left = maxCost === undefined ? undefined : maxCost - spentOn(view);
  const urgency = (story: number) => {
    const { claim } = storyIn(view, story);
    return claim ? (claim.isThisClone ? 0 : 1) : stateOf(view, story) === "pending" ? 3 : 2;
  };
  const starts = new Map<number, EpicAction>();
  for (const story of inOrder(view.graph)) {
    const state = stateOf(view, story);
    const { claim, usd } = storyIn(view, story);
    if (!["pending", "in_flight", "ready"].includes(state) || claim?.state === "live") continue;
    // Merging what is ready costs nothing.
    if (run.running.includes(story) || (left !== undefined && left <= 0 && state !== "ready")) continue;
    const footing = footingOf(view, story);
    const turn = run.turns[story];
    if ("waitsFor" in footing || (turn && turn.verdict !== "BLOCKED" && isSame(turn.footing, footing))) continue;
    // A dependency that is about to have a turn may move, or be merged.
    if (view.graph[story]?.some((dep) => starts.has(dep) || run.running.includes(dep))) continue;
    const merge = run.merge && footing.base === view.trunk;
    starts.set(story, {
      type: "start",
      story,
      footing,
      merge,
      maxCost: left === undefined ? left : usd + Math.max(left, 0),
    });
  }
  return [...starts].sort(([one], [other]) => urgency(one) - urgency(other)).map(([, start]) => start);
}
