import type { IssueKey } from "../issue-key.ts";
import { sortKeys } from "../sort-keys.ts";
import { baseBranchFor } from "./base-branch.ts";
import { budgetOf, isBudgetSpent, storyBudget } from "./budget.ts";
import { endingOf } from "./ending.ts";
import { descendants, inOrder, storiesOf } from "./graph.ts";
import { blockersIn } from "./labels.ts";
import { labellingFor, recordOf, stateOf, storiesThatAre, storyIn } from "./states.ts";
import type { EpicAction, EpicRun, EpicView } from "./view.ts";

/**
 * What to do next. The caller does it, reads the forge again, and asks again, until `end`.
 * Starting, re-entry and takeover are all this one order: unfinished labelling, live claims, stale claims, new work.
 */
export function decideEpic(view: EpicView, run: EpicRun): EpicAction[] {
  const halted = new Set(storiesThatAre(view, "merged", "ejected", "blocked"));
  const stops = run.running.filter((story) => halted.has(story)).map((story): EpicAction => ({ type: "stop", story }));
  const labelChanges = nextLabelling(view, run) ?? unblocks(view);
  if (labelChanges.length > 0) return [...stops, ...labelChanges];

  const record = recordOf(view, budgetOf(view, run));
  const records: EpicAction[] = isSame(record, view.record) ? [] : [{ type: "record", record }];

  const others = storiesOf(view.graph).filter((story) => !run.running.includes(story));
  const claimed = (state: string) => others.filter((story) => storyIn(view, story).claim?.state === state);
  const staleClaims = claimed("stale").filter((story) => halted.has(story));
  const starts = startable(view, run).slice(0, Math.max(0, run.jobs - run.running.length));
  const elsewhere = claimed("live").filter((story) => !halted.has(story));
  const isOver = run.running.length + starts.length + elsewhere.length === 0;
  return [
    ...stops,
    ...records,
    ...staleClaims.map((story): EpicAction => ({ type: "clear-claim", story })),
    ...starts,
    isOver ? endingOf(view, run) : { type: "wait", elsewhere },
  ];
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one, sortKeys) === JSON.stringify(other, sortKeys);

function nextLabelling(view: EpicView, { running }: EpicRun): EpicAction[] | undefined {
  const ejected = storiesThatAre(view, "ejected");
  const { walking, record } = view;
  // If a person has seen to the story since, there is nothing left to label.
  if (walking !== undefined && !ejected.includes(walking)) {
    return [{ type: "label-dependents", ejected: walking, descendants: [], labelled: [] }];
  }
  // A story that is still running is about to say why it was ejected.
  const due = walking === undefined ? ejected.filter((story) => !running.includes(story)) : [walking];
  const labellings = due.map((story) => labellingFor(view, story));
  const open = labellings.find(
    (each) =>
      each.ejected === walking || !record?.labelled?.[each.ejected] || each.labelled.length < each.descendants.length,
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
    const stillBehind = new Set(state === "ejected" ? labellingFor(view, blocker).descendants : []);
    return labelled
      .filter(({ blockers }) => blockers.includes(blocker))
      .filter(({ story }) => state === "merged" || (explained.has(story) && !stillBehind.has(story)))
      .map(({ story }): EpicAction => ({ type: "unblock", story, blocker }));
  });
}

/** A story runs once, and again whenever its base changes. */
function startable(view: EpicView, run: EpicRun): EpicAction[] {
  const isSpent = isBudgetSpent(view, run);
  const urgency = (story: IssueKey) => {
    const { claim } = storyIn(view, story);
    return claim ? (claim.isThisClone ? 0 : 1) : stateOf(view, story) === "pending" ? 3 : 2;
  };
  const starts = new Map<IssueKey, EpicAction>();
  for (const story of inOrder(view.graph)) {
    const state = stateOf(view, story);
    const { claim } = storyIn(view, story);
    if (!["pending", "in_flight", "ready"].includes(state) || claim?.state === "live") continue;
    // Merging what is ready costs nothing.
    if (run.running.includes(story) || (isSpent && state !== "ready")) continue;
    const baseBranch = baseBranchFor(view, story);
    const last = run.turns[story];
    if ("waitsFor" in baseBranch || (last && last.verdict !== "BLOCKED" && isSame(last.footing, baseBranch))) continue;
    // A dependency that is about to run may move, or be merged.
    if (view.graph[story]?.some((dep) => starts.has(dep) || run.running.includes(dep))) continue;
    const merge = run.merge && baseBranch.base === view.trunk;
    starts.set(story, {
      type: "start",
      story,
      footing: baseBranch,
      merge,
      ...storyBudget(view, run, story),
    });
  }
  return [...starts].sort(([one], [other]) => urgency(one) - urgency(other)).map(([, start]) => start);
}
