import { PawlError } from "../errors.ts";
import { byKey, type IssueKey, keysIn, nameOf } from "../issue-key.ts";

/** Each story's key, with those that it depends on. Plain data, so that it can cross a wire. */
export type Graph = Record<IssueKey, IssueKey[]>;

/** Its markers must fit in one comment each. */
export const MAX_STORIES = 1000;

export const storiesOf = (graph: Graph): IssueKey[] => keysIn(graph);

export const named = (issues: IssueKey[], between = ", "): string => issues.map(nameOf).join(between);

/** Throws on an unknown story or a cycle, and names it. `fix` says where the graph came from. */
export function assertValidGraph(graph: Graph, fix: string): void {
  for (const story of storiesOf(graph)) {
    const unknown = graph[story]?.find((dep) => !(dep in graph));
    if (unknown === undefined) continue;
    throw new PawlError(
      "usage",
      `${nameOf(story)} depends on ${nameOf(unknown)}, which is not a story of this epic.`,
      fix,
    );
  }
  const sorted = new Set(inOrder(graph));
  const unsorted = (story: IssueKey) => !sorted.has(story);
  // Each story that cannot be sorted depends on another such, so following them must come round.
  const path = new Set<IssueKey>();
  let story = storiesOf(graph).find(unsorted);
  while (story !== undefined && !path.has(story)) {
    path.add(story);
    story = graph[story]?.find(unsorted);
  }
  if (story === undefined) return;
  const cycle = [...[...path].slice([...path].indexOf(story)), story];
  throw new PawlError("usage", `These stories depend on each other in a cycle: ${named(cycle, " → ")}.`, fix);
}

function dependants(graph: Graph): Map<IssueKey, IssueKey[]> {
  const found = new Map(storiesOf(graph).map((story): [IssueKey, IssueKey[]] => [story, []]));
  for (const story of found.keys()) for (const dep of new Set(graph[story])) found.get(dep)?.push(story);
  return found;
}

/** Dependencies first. What is in or behind a cycle is left out. */
export function inOrder(graph: Graph): IssueKey[] {
  const after = dependants(graph);
  const waiting = new Map(storiesOf(graph).map((story) => [story, new Set(graph[story])]));
  const order = storiesOf(graph).filter((story) => waiting.get(story)?.size === 0);
  for (const story of order) {
    for (const next of after.get(story) ?? []) {
      const deps = waiting.get(next);
      if (deps?.delete(story) && deps.size === 0) order.push(next);
    }
  }
  return order;
}

/** All that depend on a story, directly or not. The search does not enter those that `stopsAt` picks. */
export function descendants(graph: Graph, story: IssueKey, stopsAt = (_story: IssueKey) => false): IssueKey[] {
  const after = dependants(graph);
  const found = new Set([story]);
  for (const each of found) for (const next of after.get(each) ?? []) if (!stopsAt(next)) found.add(next);
  return [...found].slice(1).sort(byKey);
}
