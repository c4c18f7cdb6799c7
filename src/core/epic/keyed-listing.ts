import { type IssueKey, nameOf } from "../issue-key.ts";
import { type Graph, storiesOf } from "./graph.ts";
import { dependenciesIn, storiesIn } from "./listing.ts";

/**
 * Reads the stories and dependencies that are written on an issue. On ENG-40, `ENG-12` stands where `#12` does on a forge.
 * Only keys of the issue's own project count, since UTF-8 looks like a key too.
 */
export function listingOn(issue: IssueKey, repo: string) {
  const prefix = /^([A-Z\d_]+-)\d+$/.exec(String(issue))?.[1];
  const link = `https?://[^\\s()]{1,300}?/${prefix}([1-9]\\d*)\\b[^\\s()|\\]]{0,300}`;
  const reference = new RegExp(`${link}|(?<![\\w-])${prefix}([1-9]\\d*)\\b`, "g");
  const numbered = (text: string) => (prefix ? text.replace(/#(?=\d)/g, "").replace(reference, "#$1$2") : text);
  const keyed = (number: IssueKey) => (prefix ? prefix + number : number);
  return {
    dependenciesIn: (text: string): IssueKey[] => dependenciesIn(numbered(text), repo, nameOf(issue)).map(keyed),
    storiesIn(text: string, source = nameOf(issue)): Graph {
      const graph = storiesIn(numbered(text), repo, source);
      return Object.fromEntries(storiesOf(graph).map((story) => [keyed(story), graph[story]?.map(keyed) ?? []]));
    },
  };
}
