import { assertValidGraph, type Graph, MAX_STORIES, storiesOf } from "../../core/epic/graph.ts";
import { dependenciesIn, storiesIn } from "../../core/epic/listing.ts";
import { PawlError } from "../../core/errors.ts";
import type { Issue } from "../../core/forge.ts";
import type { Forge } from "../../forge/forge.ts";
import { putMarker, readMarker } from "../../forge/markers.ts";

/** The graph in the epic's marker, if it has one. It is never built again. */
export async function storedGraph(forge: Forge, epic: number): Promise<Graph | undefined> {
  const marker = readMarker(await forge.comments(epic), "dag", epic);
  if (!marker) return undefined;
  const graph = Object.fromEntries(Object.entries(marker.stories).map(([id, { deps }]) => [id, deps.map(Number)]));
  const fix = `Mend the maverick-dag comment on #${epic}, or delete it to have the graph built again.`;
  assertSize(epic, storiesOf(graph), fix);
  assertValidGraph(graph, fix);
  return graph;
}

export function storeGraph(forge: Forge, epic: number, graph: Graph): Promise<void> {
  const stories = Object.entries(graph).map(([id, deps]) => [id, { deps: deps.map(String), files: [] }]);
  return putMarker(forge, epic, "dag", { epic, stories: Object.fromEntries(stories) });
}

/** From the epic's sub-issues and its text or, if those name no story, from the last comment that lists some. */
export async function buildGraph(forge: Forge, epic: Issue): Promise<Graph> {
  const source = `#${epic.number}`;
  const subIssues = Object.fromEntries((await forge.subIssues(epic.number)).map((story) => [story, []]));
  let listed: Graph = { ...subIssues, ...storiesIn(epic.body, forge.repo, source) };
  for (const { body } of (await forge.comments(epic.number)).toReversed()) {
    if (storiesOf(listed).length === 0) listed = storiesIn(body, forge.repo, `A comment on ${source}`);
  }
  const fix = 'Give it sub-issues, a task list of lines like "- [ ] #12", or a table with an Issue column.';
  assertSize(epic.number, storiesOf(listed), fix);

  const graph: Graph = {};
  for (const story of storiesOf(listed)) {
    const { body } = await storyIssue(forge, epic.number, story);
    const written = dependenciesIn(body, forge.repo, `#${story}`);
    const deps: number[] = [];
    for (const dep of new Set([...(listed[story] ?? []), ...written, ...(await forge.blockedBy(story))])) {
      const isSettled = !(dep in listed) && (await forge.issue(dep))?.isOpen === false;
      if (!isSettled) deps.push(dep);
    }
    graph[story] = deps.sort((one, other) => one - other);
  }
  assertValidGraph(graph, `Change the dependencies, or the stories that ${source} lists.`);
  return graph;
}

export async function storyIssue(forge: Forge, epic: number, story: number): Promise<Issue> {
  const issue = await forge.issue(story);
  if (issue && !issue.isPull) return issue;
  const what = issue ? "is a pull request" : `does not exist in ${forge.repo}`;
  const fix = `Take it out of #${epic}, and out of the maverick-dag comment there if there is one.`;
  throw new PawlError("usage", `#${epic} has the story #${story}, which ${what}.`, fix);
}

function assertSize(epic: number, stories: number[], fix: string): void {
  if (stories.includes(epic)) throw new PawlError("usage", `#${epic} lists itself as a story.`, "Remove that entry.");
  if (stories.length === 0) {
    throw new PawlError("usage", `#${epic} lists no stories.`, fix, `Or work on it whole: pawl issue ${epic}`);
  }
  if (stories.length > MAX_STORIES) {
    const message = `#${epic} has ${stories.length} stories, and the limit is ${MAX_STORIES}.`;
    throw new PawlError("usage", message, "Split it into several epics.");
  }
}
