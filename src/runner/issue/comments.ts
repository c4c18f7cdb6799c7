import type { Comment } from "../../forge/forge.ts";
import { inert, withinLimit } from "../../forge/text.ts";

const tagOf = (name: string) => `<!-- pawl:${name} -->`;

export const isTagged =
  (name: string) =>
  ({ body }: Comment): boolean =>
    body.startsWith(tagOf(name));

/** The body of the comment that pawl knows by `name`. All of `text` is taken to be an agent's or a stranger's. */
export const tagged = (name: string, text: string, whereRest: string): string =>
  withinLimit(`${tagOf(name)}\n${inert(text)}`, whereRest);

/** pawl may share its account with a person, so what it wrote is known by its form. */
export const isByPerson = ({ author, body }: Comment): boolean =>
  !author.endsWith("[bot]") && !/^<!-- (pawl|maverick)/.test(body) && !/^```maverick-/m.test(body);

/** What people have said since the comment `name`, without the lines that they quote. */
export function repliesTo(comments: Comment[], name: string): string[] {
  const asked = comments.findLastIndex(isTagged(name));
  return (asked < 0 ? [] : comments.slice(asked + 1))
    .filter(isByPerson)
    .map(({ body }) => body.replace(/^ {0,3}>.*/gm, "").trim())
    .filter(Boolean);
}

/** The whole reply must be the word: "yes, but not yet" is no approval. */
export const isApproval = (reply = ""): boolean => /^`?\/?(pawl )?(approved?|lgtm|yes)`?[.!]*$/i.test(reply);
