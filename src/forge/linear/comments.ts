import type { Comment } from "../../core/forge.ts";
import type { TrackerSettings } from "../../settings/tracker.ts";
import { unless } from "../http.ts";
import type { RichStore } from "../rich-comments.ts";
import { BREAK } from "../text.ts";
import type { LinearApi } from "./api.ts";
import { isTrusted, PERSON, type Person } from "./people.ts";

const COMMENT = `id body createdAt user { ${PERSON} } externalUser { id }`;

interface RawComment {
  id: string;
  body: string;
  createdAt: string;
  user: Person | null;
  /** Set if the words came from outside, by mail or from a synced thread. */
  externalUser: object | null;
}

type Written = { written: { comment: RawComment } };

const toComment = ({ id, body, user }: RawComment): Comment => ({ id, body, author: user?.displayName ?? "" });

/** Linear turns the address of a profile into a mention. */
const withoutMentions = (text: string) => text.replace(/(?<=linear\.app\/[^\s/]{1,100}\/pro)(?=files\/)/gi, BREAK);

export const linearComments = (api: LinearApi, settings: TrackerSettings): RichStore => ({
  again: api.again,
  list: async (key) =>
    (await api.listOn<RawComment>(key, "comments", COMMENT))
      .filter(({ user, externalUser }) => !externalUser && isTrusted(settings, user))
      .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt))
      .map((raw) => ({ ...toComment(raw), isOwn: raw.user?.isMe === true })),
  async post(issueId, shown) {
    const { written } = await api.sendOnce<Written>(
      `mutation ($input: CommentCreateInput!) { written: commentCreate(input: $input) { success comment { ${COMMENT} } } }`,
      { input: { issueId, body: withoutMentions(shown) } },
    );
    return toComment(written.comment);
  },
  edit: (_, id, shown) =>
    api
      .send<Written>(
        `mutation ($id: String!, $input: CommentUpdateInput!) {
          written: commentUpdate(id: $id, input: $input) { success comment { ${COMMENT} } }
        }`,
        { id, input: { body: withoutMentions(shown) } },
      )
      .then(({ written }) => toComment(written.comment), unless(404)),
  async remove(_, id) {
    await api.send("mutation ($id: String!) { commentDelete(id: $id) { success } }", { id }).catch(unless(404));
  },
});
