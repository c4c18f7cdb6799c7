import { type Graph, storiesOf } from "../../core/epic/graph.ts";
import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { assertSize, withDependencies } from "./graph.ts";

/**
 * The graph of a label's epic, as the tracker has it now. Stories that have closed stay in it, with their cost and
 * their pull requests, until all have. The issues that get the label after that are a new epic.
 */
export async function labelGraph(
  tracker: Tracker,
  { epic, label, stored = {} }: { epic: IssueKey; label: string; stored?: Graph },
): Promise<{ graph: Graph; isNew: boolean }> {
  const open = await tracker.issuesLabelled(label);
  const closed: IssueKey[] = [];
  for (const story of storiesOf(stored).filter((each) => !open.includes(each))) {
    if ((await tracker.issue(story))?.isOpen === false) closed.push(story);
  }
  const isNew = open.length > 0 && closed.length === storiesOf(stored).length;
  const stories = isNew ? open : [...closed, ...open];
  if (stories.length === 0) {
    throw new PawlError("usage", `${tracker.name} has no open issue with the label "${label}".`, "Check its spelling.");
  }
  assertSize(epic, stories, "");
  const listed = Object.fromEntries(stories.map((story) => [story, []]));
  const fix = `Change the dependencies, or which issues have the label "${label}".`;
  return { graph: await withDependencies(tracker, epic, listed, fix), isNew };
}
