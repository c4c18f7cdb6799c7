import type { Budget } from "../budget.ts";
import type { StorySettings } from "../issue/view.ts";
import type { IssueKey } from "../issue-key.ts";
import { descendants, storiesOf } from "./graph.ts";
import { blockersIn, NEEDS_HUMAN } from "./labels.ts";
import type { EpicAction, EpicRecord, EpicRun, EpicView, Start, StoryState, StoryView } from "./view.ts";

export const storyIn = (view: EpicView, story: IssueKey): StoryView => view.stories[story] as StoryView;

/** Closed with nothing merged. It frees its dependents as a merged story does, so its state is `merged` too. */
export const isClosedUnmerged = (view: EpicView, story: IssueKey): boolean =>
  !storyIn(view, story).isOpen && !isMerged(view, story);

const isMerged = (view: EpicView, story: IssueKey) =>
  storyIn(view, story).pull?.state === "merged" ||
  (view.record?.stories[story] === "merged" && !view.record.closed?.includes(story));

/** Labels, pull requests and claims outrank the state marker, since people change those and not the marker. */
export function stateOf(view: EpicView, story: IssueKey): StoryState {
  const { isOpen, labels, pull, claim, verified, branch } = storyIn(view, story);
  if (!isOpen || isMerged(view, story)) return "merged";
  if (labels.includes(NEEDS_HUMAN)) return "ejected";
  if (blockersIn(labels).length > 0) return "blocked";
  if (claim?.state !== "live" && pull?.state === "open" && verified === pull.head) return "ready";
  return claim || branch ? "in_flight" : "pending";
}

/** The view with what only the run knows yet. */
export function withRunProgress(
  view: EpicView,
  { running, spent = {}, tokens = {} }: Pick<EpicRun, "running" | "spent" | "tokens">,
): EpicView {
  const stories = storiesOf(view.graph).map((key): [IssueKey, StoryView] => {
    const story = storyIn(view, key);
    const claim = running.includes(key) ? { state: "live" as const, isThisClone: true } : story.claim;
    const usd = Math.max(story.usd, spent[key] ?? 0);
    return [key, { ...story, claim, usd, tokens: Math.max(story.tokens ?? 0, tokens[key] ?? 0) }];
  });
  return { ...view, stories: Object.fromEntries(stories) };
}

/** All of the view that a run of this story needs. */
export function viewFor(view: EpicView, story: IssueKey): EpicView {
  const deps = view.graph[story] ?? [];
  const base = storyIn(view, story).pull?.base;
  const matters = (other: IssueKey) =>
    other === story || deps.includes(other) || (base && storyIn(view, other).branch === base);
  const stories = storiesOf(view.graph)
    .filter(matters)
    .map((each) => [each, storyIn(view, each)]);
  return { epic: view.epic, trunk: view.trunk, graph: { [story]: deps }, stories: Object.fromEntries(stories) };
}

/** What `decideIssue` must know of the epic, for the story that starts. */
export function storySettings(view: EpicView, { footing, merge }: Start): StorySettings {
  const pulls = footing.merged.flatMap((dep) => storyIn(view, dep).pull ?? []);
  const branches = Object.values(view.stories).flatMap(({ branch }) => branch ?? []);
  const merged = pulls.filter(({ state }) => state === "merged");
  return { base: footing.base, trunk: view.trunk, branches, merged, merge };
}

export const storiesThatAre = (view: EpicView, ...states: StoryState[]): IssueKey[] =>
  storiesOf(view.graph).filter((story) => states.includes(stateOf(view, story)));

/** The stories that were once labelled for this one. If such a label is gone, a person took it off. */
export function labelledBefore({ record, graph }: EpicView, ejected: IssueKey): IssueKey[] {
  if (!record || record.labelled) return record?.labelled?.[ejected] ?? [];
  if (record.stories[ejected] !== "ejected") return [];
  return descendants(graph, ejected).filter((story) => record.stories[story] === "blocked");
}

export function labellingFor(view: EpicView, ejected: IssueKey): Extract<EpicAction, { type: "label-dependents" }> {
  const behind = descendants(view.graph, ejected, (story) => stateOf(view, story) === "merged");
  const before = new Set(labelledBefore(view, ejected));
  return {
    type: "label-dependents",
    ejected,
    descendants: behind,
    labelled: behind.filter((story) => before.has(story)),
  };
}

/** What the state marker should say. `justLabelled` is an ejected story whose dependents have just been labelled. */
export function recordOf(view: EpicView, { maxCost, maxTokens }: Budget = {}, justLabelled?: IssueKey): EpicRecord {
  const record: Required<Pick<EpicRecord, "stories" | "labelled" | "spent">> = { stories: {}, labelled: {}, spent: {} };
  const used: Record<IssueKey, number> = {};
  for (const story of storiesOf(view.graph)) {
    const state = stateOf(view, story);
    const { usd, tokens } = storyIn(view, story);
    record.stories[story] = state === "ready" ? "in_flight" : state;
    if (usd > 0) record.spent[story] = Number(usd.toFixed(4));
    if (tokens) used[story] = tokens;
    if (state !== "ejected") continue;
    if (story === justLabelled) record.labelled[story] = labellingFor(view, story).descendants;
    else if (view.record?.labelled?.[story] || labelledBefore(view, story).length > 0) {
      record.labelled[story] = labelledBefore(view, story);
    }
  }
  const closed = storiesOf(view.graph).filter((story) => isClosedUnmerged(view, story));
  return {
    ...record,
    ...(maxCost !== undefined && { maxCost }),
    ...(maxTokens !== undefined && { maxTokens, tokens: used }),
    ...(closed.length > 0 && { closed }),
  };
}
