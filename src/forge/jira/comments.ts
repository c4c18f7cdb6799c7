import { PawlError } from "../../core/errors.ts";
import type { Comment } from "../../core/forge.ts";
import { unless } from "../http.ts";
import { isShownMarker, type RichStore } from "../rich-comments.ts";
import { withinLimit } from "../text.ts";
import type { JiraApi } from "./api.ts";
import type { DocumentNode } from "./document.ts";
import type { People, Person } from "./people.ts";
import { toDocument } from "./to-document.ts";
import { toMarkdown } from "./to-markdown.ts";

/** Jira's limit on a text. Counting the whole document's JSON against it is on the safe side. */
const LIMIT = 32_767;

/** In a service desk, a comment without this is sent to the customer. */
const INTERNAL = [{ key: "sd.public.comment", value: { internal: true } }];

type RawComment = { id: string; author?: Person; body?: DocumentNode; visibility?: object };
type RawPage = { comments: RawComment[]; total: number };

const toComment = ({ id, author, body }: RawComment): Comment => ({
  id,
  author: author?.displayName ?? "",
  body: toMarkdown(body),
});

function fitted(shown: string): ReturnType<typeof toDocument> {
  for (let room = shown.length; ; ) {
    const document = toDocument(withinLimit(shown, "Jira takes no more.", room));
    const size = JSON.stringify(document).length;
    if (size <= LIMIT) return document;
    if (isShownMarker(shown)) {
      throw new PawlError("usage", "The epic's state does not fit in a Jira comment.", "Split the epic into several.");
    }
    room = Math.floor((0.95 * room * LIMIT) / size);
  }
}

export const jiraComments = (api: JiraApi, people: People): RichStore => ({
  again: api.again,
  async list(key) {
    const all: RawComment[] = [];
    // Jira may give fewer than were asked for.
    for (let isWhole = false; !isWhole; ) {
      const wanted = { issueIdOrKey: String(key), startAt: all.length, maxResults: 100, orderBy: "created" };
      const { comments, total } = await api.comments.getComments<RawPage>(wanted);
      all.push(...comments);
      isWhole = comments.length === 0 || all.length >= total;
    }
    const { accountId } = await people.me();
    const trusted: RawComment[] = [];
    // What an agent reads may reach the forge, so a comment for a few people only is left out.
    for (const raw of all) if (!raw.visibility && (await people.trusts(key, raw.author))) trusted.push(raw);
    return trusted.map((raw) => ({ ...toComment(raw), isOwn: raw.author?.accountId === accountId }));
  },
  post: async (key, shown) =>
    toComment(
      await api.comments.addComment<RawComment>({
        issueIdOrKey: String(key),
        comment: fitted(shown),
        properties: INTERNAL,
      }),
    ),
  edit: (key, id, shown) =>
    api.comments
      .updateComment<RawComment>({ issueIdOrKey: String(key), id: String(id), body: fitted(shown), notifyUsers: false })
      .then(toComment, unless(404)),
  remove: (key, id) => api.comments.deleteComment({ issueIdOrKey: String(key), id: String(id) }).catch(unless(404)),
});
