import type { NoteSchema } from "@gitbeaker/core";
import type { Comment } from "../../core/forge.ts";
import { unless } from "../http.ts";
import { commentsIn, type Threads } from "../threads.ts";
import { type Client, LONG_PAGES } from "./client.ts";
import { authorOf, type Members } from "./members.ts";
import { fromGitlab, toGitlab } from "./quick-actions.ts";

/** Issues and merge requests are numbered apart, and each kind has its own routes. */
export function threadsOn<Key extends number | string>(
  { rest, repo, again }: Client,
  { trusts }: Members,
  kind: "issues" | "merge requests",
): Threads<Key> {
  const [items, notes] =
    kind === "issues" ? [rest.Issues, rest.IssueNotes] : [rest.MergeRequests, rest.MergeRequestNotes];
  return {
    ...commentsIn<Key>({
      again,
      async list(key) {
        const comments: Comment[] = [];
        for (const note of await notes.all(repo, Number(key), { ...LONG_PAGES, sort: "asc", orderBy: "created_at" })) {
          // An agent could repeat an internal note where everyone can read it. A note on the diff is a review.
          const isComment = !note.system && !note.internal && !note.position;
          if (isComment && (await trusts(note.author.username))) comments.push(toComment(note));
        }
        return comments;
      },
      post: async (key, body) => toComment(await notes.create(repo, Number(key), toGitlab(body))),
      edit: async (key, id, body) =>
        Boolean(await notes.edit(repo, Number(key), Number(id), { body: toGitlab(body) }).catch(unless(404))),
      async remove(key, id) {
        await notes.remove(repo, Number(key), Number(id)).catch(unless(404));
      },
    }),
    async addLabel(key, name) {
      await items.edit(repo, Number(key), { addLabels: name });
    },
    async removeLabel(key, name) {
      await items.edit(repo, Number(key), { removeLabels: name });
    },
  };
}

const toComment = ({ id, author, body }: NoteSchema): Comment => ({
  id,
  author: authorOf(author),
  body: fromGitlab(body),
});

export const labelsOf = ({ labels }: { labels: (string | { name: string })[] }): string[] =>
  labels.map((label) => (typeof label === "string" ? label : label.name));
