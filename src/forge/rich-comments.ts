// Linear and Jira keep a comment as a document, not as the Markdown that was sent. Hidden HTML and the language of a
// code block do not come back, so there pawl's comments are known by a first line of inline code, as in `pawl:plan`.
import type { Comment } from "../core/forge.ts";
import type { IssueKey } from "../core/issue-key.ts";
import { type CommentStore, type Comments, commentsIn } from "./threads.ts";

/** A service's calls, on Markdown as it shows it. `post` and `edit` give the comment as the service now has it. */
export interface RichStore extends Pick<CommentStore<IssueKey>, "remove" | "again"> {
  list(key: IssueKey): Promise<(Comment & { isOwn: boolean })[]>;
  post(key: IssueKey, shown: string): Promise<Comment>;
  /** Nothing if the comment is gone. */
  edit(key: IssueKey, id: Comment["id"], shown: string): Promise<Comment | undefined>;
}

const TAG = /^<!-- pawl:([^\n`]+?) -->\n/;
const MARKER = /^```(maverick-\w+)$/m;
const SHOWN_TAG = /^`pawl:([^\n`]+)`[ \t]*(?:\n+|$)/;

export function toShown(body: string): string {
  if (TAG.test(body)) return body.replace(TAG, "`pawl:$1`\n\n");
  const [fence, marker] = MARKER.exec(body) ?? [];
  return fence ? `\`pawl:${marker}\`\n\n${body.replace(/^<!--.*-->\s*/, "").replace(fence, "```json")}` : body;
}

export const isShownMarker = (shown: string): boolean => shown.startsWith("`pawl:maverick-");

/** Only the first line can make a marker, and an agent's words are never there. */
export function fromShown(shown: string): string {
  const [line, name] = SHOWN_TAG.exec(shown) ?? [];
  if (!line) return shown;
  const rest = shown.slice(line.length);
  return isShownMarker(shown) ? rest.replace(/^```.*$/m, `\`\`\`${name}`) : `<!-- pawl:${name} -->\n${rest}`;
}

export function richComments(store: RichStore): Comments<IssueKey> {
  /** While the service has what it made of pawl's last write, the comment reads as written, and needs no edit. */
  const written = new Map<Comment["id"], { body: string; kept: string }>();
  /** Neither service lets one account edit another's comment. A new one is posted, and the last one counts. */
  const byOthers = new Set<Comment["id"]>();

  function remember(comment: Comment, body: string): Comment {
    written.set(comment.id, { body, kept: comment.body });
    return { ...comment, body };
  }

  return commentsIn({
    ...store,
    list: async (key) =>
      (await store.list(key)).map(({ id, author, body, isOwn }) => {
        if (!isOwn) byOthers.add(id);
        const last = written.get(id);
        return { id, author, body: last?.kept === body ? last.body : fromShown(body) };
      }),
    post: async (key, body) => remember(await store.post(key, toShown(body)), body),
    async edit(key, id, body) {
      const edited = byOthers.has(id) ? undefined : await store.edit(key, id, toShown(body));
      if (edited) remember(edited, body);
      return edited !== undefined;
    },
  });
}
