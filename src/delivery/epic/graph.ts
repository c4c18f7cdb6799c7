import { assertValidGraph, type Graph, MAX_STORIES, storiesOf } from "../../core/epic/graph.ts";
import { listingOn } from "../../core/epic/keyed-listing.ts";
import { PawlError } from "../../core/errors.ts";
import type { Issue } from "../../core/forge.ts";
import { byKey, type IssueKey, keyOf, nameOf } from "../../core/issue-key.ts";
import { putMarker, readMarker } from "../../forge/markers.ts";
import type { Tracker } from "../../forge/tracker.ts";

/** The graph in the epic's marker, if it has one. */
export async function storedGraph(tracker: Tracker, epic: IssueKey): Promise<Graph | undefined> {
  const marker = readMarker(await tracker.comments(epic), "dag", epic);
  if (!marker) return undefined;
  const graph = Object.fromEntries(Object.entries(marker.stories).map(([id, { deps }]) => [id, deps.map(keyOf)]));
  const fix = `Mend the maverick-dag comment on ${nameOf(epic)}, or delete it to have the graph built again.`;
  assertSize(epic, storiesOf(graph), fix);
  assertValidGraph(graph, fix);
  return graph;
}

export function storeGraph(tracker: Tracker, epic: IssueKey, graph: Graph): Promise<void> {
  const stories = Object.entries(graph).map(([id, deps]) => [id, { deps: deps.map(String), files: [] }]);
  return putMarker(tracker, epic, "dag", { epic, stories: Object.fromEntries(stories) });
}

/** From the epic's sub-issues and its text or, if those name no story, from the last comment that lists some. */
export async function buildGraph(tracker: Tracker, epic: Issue): Promise<Graph> {
  const source = nameOf(epic.key);
  const { storiesIn } = listingOn(epic.key, tracker.name);
  const subIssues = Object.fromEntries((await tracker.subIssues(epic.key)).map((story) => [story, []]));
  let listed: Graph = { ...subIssues, ...storiesIn(epic.body) };
  for (const { body } of (await tracker.comments(epic.key)).toReversed()) {
    if (storiesOf(listed).length === 0) listed = storiesIn(body, `A comment on ${source}`);
  }
  const fix = 'Give it sub-issues, a task list of lines like "- [ ] #12", or a table with an Issue column.';
  assertSize(epic.key, storiesOf(listed), fix);
  return withDependencies(tracker, epic.key, listed, `Change the dependencies, or the stories that ${source} lists.`);
}

/** Adds what each story's own text and links say. An issue outside the epic counts only if both are open. */
export async function withDependencies(tracker: Tracker, epic: IssueKey, listed: Graph, fix: string): Promise<Graph> {
  const graph: Graph = {};
  for (const story of storiesOf(listed)) {
    const { body, isOpen } = await storyIssue(tracker, epic, story);
    const written = listingOn(story, tracker.name).dependenciesIn(body);
    const deps: IssueKey[] = [];
    for (const dep of new Set([...(listed[story] ?? []), ...written, ...(await tracker.blockedBy(story))])) {
      const isSettled = !(dep in listed) && (!isOpen || (await tracker.issue(dep))?.isOpen === false);
      if (!isSettled) deps.push(dep);
    }
    graph[story] = deps.sort(byKey);
  }
  assertValidGraph(graph, fix);
  return graph;
}

export async function storyIssue(tracker: Tracker, epic: IssueKey, story: IssueKey): Promise<Issue> {
  const issue = await tracker.issue(story);
  if (issue && !issue.isPull) return issue;
  const what = issue ? "is a pull request" : `does not exist in ${tracker.name}`;
  const fix = `Take it out of ${nameOf(epic)}, and out of the maverick-dag comment there if there is one.`;
  throw new PawlError("usage", `${nameOf(epic)} has the story ${nameOf(story)}, which ${what}.`, fix);
}

export function assertSize(epic: IssueKey, stories: IssueKey[], fix: string): void {
  if (stories.includes(epic))
    throw new PawlError("usage", `${nameOf(epic)} lists itself as a story.`, "Remove that entry.");
  if (stories.length === 0) {
    throw new PawlError("usage", `${nameOf(epic)} lists no stories.`, fix, `Or work on it whole: pawl issue ${epic}`);
  }
  if (stories.length > MAX_STORIES) {
    const message = `${nameOf(epic)} has ${stories.length} stories, and the limit is ${MAX_STORIES}.`;
    throw new PawlError("usage", message, "Split it into several epics.");
  }
}
