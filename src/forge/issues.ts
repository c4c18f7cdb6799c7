import { PawlError } from "../core/errors.ts";
import type { Comment } from "../core/forge.ts";
import { type Api, unless } from "./api.ts";
import type { RawComment, RawIssue } from "./dialect.ts";
import type { Forge } from "./forge.ts";

type Issues = Pick<Forge, "issue" | "closeIssue" | "comments" | "putComment" | "deleteComment">;

export function issuesOn(api: Api, trusts: Forge["trusts"]): Issues {
  async function comments(number: number): Promise<Comment[]> {
    const trusted: Comment[] = [];
    for (const comment of (await api.list<RawComment>("GET ~/issues/{number}/comments", { number })).map(toComment)) {
      if (await trusts(comment.author)) trusted.push(comment);
    }
    return trusted;
  }

  async function post(number: number, body: string): Promise<Comment> {
    const comment = toComment(await api.sendOnce("POST ~/issues/{number}/comments", { number, body }));
    if (await trusts(comment.author)) return comment;
    // It could never be found again, and would be posted anew each time.
    await deleteComment(comment.id);
    const fix = `Add to pawl.yaml: forge: { account: "${comment.author}" }`;
    throw new PawlError("usage", `The token writes as ${comment.author}, which pawl does not know as itself.`, fix);
  }

  async function deleteComment(id: number): Promise<void> {
    await api.send("DELETE ~/issues/comments/{id}", { id }).catch(unless(404));
  }

  return {
    comments,
    deleteComment,
    async issue(number) {
      const raw = await api.send<RawIssue>("GET ~/issues/{number}", { number }).catch(unless(404, 410));
      return (
        raw && {
          number,
          title: raw.title,
          body: withLineFeeds(raw.body),
          author: raw.user?.login ?? "",
          isOpen: raw.state === "open",
          isPull: Boolean(raw.pull_request),
          labels: labelsOf(raw),
          url: raw.html_url,
        }
      );
    },
    async closeIssue(number) {
      await api.send("PATCH ~/issues/{number}", { number, state: "closed" });
    },
    putComment: (number, isIt, body) =>
      api.again(async () => {
        const found = (await comments(number)).findLast(isIt);
        if (found?.body.trim() === body.trim()) return found;
        const edited =
          found && (await api.send("PATCH ~/issues/comments/{id}", { id: found.id, body }).catch(unless(404)));
        return found && edited ? { ...found, body } : post(number, body);
      }),
  };
}

export const labelsOf = ({ labels }: RawIssue): string[] => (labels ?? []).map(({ name }) => name);

/** Text typed in a browser comes with CRLF. */
export const withLineFeeds = (text?: string | null): string => (text ?? "").replaceAll("\r\n", "\n");

export const toComment = ({ id, user, body }: RawComment): Comment => ({
  id,
  author: user?.login ?? "",
  body: withLineFeeds(body),
});
