import { descendants, storiesOf } from "./graph.ts";
import { blockersIn, NEEDS_HUMAN } from "./labels.ts";
import type { EpicAction, EpicRecord, EpicRun, EpicView, StoryState, StoryView } from "./view.ts";

export const storyIn = (view: EpicView, story: number): StoryView => view.stories[story] as StoryView;

/** Labels, pull requests and claims outrank the state marker, since people change those and not the marker. */
export function stateOf(view: EpicView, story: number): StoryState {
  const { isOpen, labels, pull, claim, verified, branch } = storyIn(view, story);
  if (!isOpen || pull?.state === "merged" || view.record?.stories[story] === "merged") return "merged";
  if (labels.includes(NEEDS_HUMAN)) return "ejected";
  if (blockersIn(labels).length > 0) return "blocked";
  if (claim?.state !== "live" && pull?.state === "open" && verified === pull.head) return "ready";
  return claim || branch ? "in_flight" : "pending";
}

/** The view with what only the run knows yet. */
export function asKnown(view: EpicView, { running, spent = {} }: Pick<EpicRun, "running" | "spent">): EpicView {
  const stories = storiesOf(view.graph).map((number): [number, StoryView] => {
    const story = storyIn(view, number);
    const claim = running.includes(number) ? { state: "live" as const, isThisClone: true } : story.claim;
    return [number, { ...story, claim, usd: Math.max(story.usd, spent[number] ?? 0) }];
  });
  return { ...view, stories: Object.fromEntries(stories) };
}

/** All of the view that a turn at this story needs. */
export function viewFor(view: EpicView, story: number): EpicView {
  const deps = view.graph[story] ?? [];
  const base = storyIn(view, story).pull?.base;
  const matters = (other: number) =>
    other === story || deps.includes(other) || (base && storyIn(view, other).branch === base);
  const stories = storiesOf(view.graph)
    .filter(matters)
    .map((each) => [each, storyIn(view, each)]);
  return { epic: view.epic, trunk: view.trunk, graph: { [story]: deps }, stories: Object.fromEntries(stories) };
}

export const storiesThatAre = (view: EpicView, ...states: StoryState[]): number[] =>
  storiesOf(view.graph).filter((story) => states.includes(stateOf(view, story)));

export const spentOn = (view: EpicView): number =>
  storiesOf(view.graph).reduce((sum, story) => sum + storyIn(view, story).usd, 0);

/** The stories that were once labelled for this one. If such a label is gone, a person took it off. */
export function onceLabelled({ record, graph }: EpicView, ejected: number): number[] {
  if (!record || record.labelled) return record?.labelled?.[ejected] ?? [];
  if (record.stories[ejected] !== "ejected") return [];
  return descendants(graph, ejected).filter((story) => record.stories[story] === "blocked");
}

export function walkFor(view: EpicView, ejected: number): Extract<EpicAction, { type: "walk" }> {
  const behind = descendants(view.graph, ejected, (story) => stateOf(view, story) === "merged");
  const before = new Set(onceLabelled(view, ejected));
  return { type: "walk", ejected, descendants: behind, labelled: behind.filter((story) => before.has(story)) };
}

/** What the state marker should say. `walked` is a story whose walk has just been done. */
export function recordOf(view: EpicView, maxCost: number | undefined, walked?: number): EpicRecord {
  const record: Required<Omit<EpicRecord, "maxCost">> = { stories: {}, labelled: {}, spent: {} };
  for (const story of storiesOf(view.graph)) {
    const state = stateOf(view, story);
    const { usd } = storyIn(view, story);
    record.stories[story] = state === "ready" ? "in_flight" : state;
    if (usd > 0) record.spent[story] = Number(usd.toFixed(4));
    if (state !== "ejected") continue;
    if (story === walked) record.labelled[story] = walkFor(view, story).descendants;
    else if (view.record?.labelled?.[story] || onceLabelled(view, story).length > 0) {
      record.labelled[story] = onceLabelled(view, story);
    }
  }
  return maxCost === undefined ? record : { ...record, maxCost };
}
