import type { IssueKey } from "../issue-key.ts";
import { storiesOf } from "./graph.ts";
import { labelledBefore, stateOf, storyIn } from "./states.ts";
import type { BaseBranch, EpicView } from "./view.ts";

/** `apart`: its dependencies are on branches of which none holds the rest, and a pull request has one base. */
export type BaseWait = { waitsFor: IssueKey[]; why: "unfinished" | "apart" };

/** What a story can be built on now, or why it must wait. It is never stacked on an ejected story. */
export function baseBranchFor(view: EpicView, story: IssueKey): BaseBranch | BaseWait {
  const isWaived = (dep: IssueKey) => stateOf(view, dep) === "ejected" && labelledBefore(view, dep).includes(story);
  const deps = (view.graph[story] ?? []).filter((dep) => !isWaived(dep));
  const unmerged = [...new Set(deps.flatMap((dep) => unmergedFrom(view, dep)[0] ?? []))];
  const unfinished = unmerged.filter((dep) => stateOf(view, dep) !== "ready");
  if (unfinished.length > 0) return { waitsFor: unfinished, why: "unfinished" };

  const merged = deps.filter((dep) => stateOf(view, dep) === "merged");
  if (unmerged.length === 0) return { base: view.trunk, merged };
  const top = unmerged.find((dep) => {
    const stack = unmergedFrom(view, dep);
    return unmerged.every((other) => stack.includes(other));
  });
  const base = top === undefined ? undefined : storyIn(view, top).branch;
  return base === undefined ? { waitsFor: unmerged, why: "apart" } : { base, merged };
}

/**
 * A story and those that it is stacked on, top first, less the merged ones. So the first has the branch that carries
 * the story's work: its own, or that which a person merged it into.
 */
function unmergedFrom(view: EpicView, story: IssueKey): IssueKey[] {
  const stack = new Set([story]);
  for (const each of stack) {
    const base = storyIn(view, each).pull?.base;
    if (base === undefined || base === view.trunk) break;
    const below = storiesOf(view.graph).find((other) => storyIn(view, other).branch === base);
    if (below !== undefined) stack.add(below);
  }
  return [...stack].filter((each) => stateOf(view, each) !== "merged");
}
