import type { Comment } from "../../core/forge.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { inert, withinLimit } from "../../forge/text.ts";
import type { Threads } from "../../forge/threads.ts";

export const tagOf = (name: string): string => `<!-- pawl:${name} -->`;

export const isTagged =
  (name: string) =>
  ({ body }: Comment): boolean =>
    body.startsWith(tagOf(name));

/** The body of the comment that pawl knows by `name`. All of `text` is taken to be an agent's or a stranger's. */
export const tagged = (name: string, text: string, whereRest: string): string =>
  withinLimit(`${tagOf(name)}\n${inert(text)}`, whereRest);

export async function deleteTagged(tracker: Threads<IssueKey>, issue: IssueKey, name: string): Promise<void> {
  for (const { id } of (await tracker.comments(issue)).filter(isTagged(name))) await tracker.deleteComment(issue, id);
}

const RELAYED = /^<!-- pawl:relayed \S+ -->\n/;

/** Posts a person's decision as their reply, once for each `id`. */
export async function relayReply(
  tracker: Threads<IssueKey>,
  issue: IssueKey,
  id: string,
  reply: string,
): Promise<void> {
  await tracker.putComment(issue, isTagged(`relayed ${id}`), tagged(`relayed ${id}`, reply, "It was too long."));
}

/** pawl may share its account with a person, so what it wrote is known by its form. */
export const isByPerson = ({ author, body }: Comment): boolean =>
  RELAYED.test(body) ||
  (!author.endsWith("[bot]") && !/^<!-- (pawl|maverick)/.test(body) && !/^```maverick-/m.test(body));

/** Without the lines that it quotes. */
export const wordsOf = ({ body }: Comment): string =>
  body
    .replace(RELAYED, "")
    .replace(/^ {0,3}>.*/gm, "")
    .trim();

/** What people have said since the comment `name`, other than to each other. */
export function repliesTo(comments: Comment[], name: string): string[] {
  const asked = comments.findLastIndex(isTagged(name));
  return (asked < 0 ? [] : comments.slice(asked + 1))
    .filter(isByPerson)
    .map(wordsOf)
    .filter((words) => words !== "" && !words.startsWith("@"));
}

/** The whole reply must be the word: "yes, but not yet" is no approval. */
export const isApproval = (reply = ""): boolean =>
  /^`?\/?(pawl )?(approved?|lgtm|yes)`?[ ,.!]*(thanks|thank you)?[.!]*$/i.test(reply);
