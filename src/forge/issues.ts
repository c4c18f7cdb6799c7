import { PawlError } from "../core/errors.ts";
import type { Comment } from "../core/forge.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Api } from "./api.ts";
import type { Dialect, RawComment, RawIssue } from "./dialect.ts";
import type { Forge } from "./forge.ts";
import { unless } from "./http.ts";
import { commentsIn, type Threads } from "./threads.ts";
import { hasLabel, type Tracker } from "./tracker.ts";

/** GitHub and Gitea number issues and pull requests together, so these calls serve both. */
export function threadsOn(api: Api, { addLabel, removeLabel }: Dialect, trusts: Forge["trusts"]): Threads<IssueKey> {
  async function list(number: IssueKey): Promise<Comment[]> {
    const trusted: Comment[] = [];
    for (const comment of (await api.list<RawComment>("GET ~/issues/{number}/comments", { number })).map(toComment)) {
      if (await trusts(comment.author)) trusted.push(comment);
    }
    return trusted;
  }

  async function post(number: IssueKey, body: string): Promise<Comment> {
    const comment = toComment(await api.sendOnce("POST ~/issues/{number}/comments", { number, body }));
    if (await trusts(comment.author)) return comment;
    // It could never be found again, and would be posted anew each time.
    await remove(number, comment.id);
    const fix = `Add to pawl.yaml: forge: { account: "${comment.author}" }`;
    throw new PawlError("usage", `The token writes as ${comment.author}, which pawl does not know as itself.`, fix);
  }

  async function edit(_: IssueKey, id: Comment["id"], body: string): Promise<boolean> {
    return Boolean(await api.send("PATCH ~/issues/comments/{id}", { id, body }).catch(unless(404)));
  }

  async function remove(_: IssueKey, id: Comment["id"]): Promise<void> {
    await api.send("DELETE ~/issues/comments/{id}", { id }).catch(unless(404));
  }

  return { addLabel, removeLabel, ...commentsIn({ list, post, edit, remove, again: api.again }) };
}

export function issuesOn(api: Api, dialect: Dialect, trusts: Forge["trusts"]): Omit<Tracker, "name"> {
  return {
    ...threadsOn(api, dialect, trusts),
    subIssues: dialect.subIssues,
    blockedBy: dialect.blockedBy,
    trustsAuthor: ({ author }) => trusts(author),
    async issue(key) {
      if (typeof key !== "number") return undefined;
      const raw = await api.send<RawIssue>("GET ~/issues/{number}", { number: key }).catch(unless(404, 410));
      return (
        raw && {
          key,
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
    async issuesLabelled(label) {
      // Both split the filter at commas, and Gitea drops a label that it does not know and lists every issue.
      const filter = label.includes(",") ? {} : { labels: label };
      const listed = await api.list<RawIssue>("GET ~/issues", { state: "open", ...filter });
      return listed.filter((raw) => !raw.pull_request && hasLabel(labelsOf(raw), label)).map(({ number }) => number);
    },
    async closeIssue(number) {
      await api.send("PATCH ~/issues/{number}", { number, state: "closed" });
    },
    closingLine: ({ key }) => `Closes #${key}`,
    linkPull: async () => {},
    closesOnMerge: true,
  };
}

export const labelsOf = ({ labels }: RawIssue): string[] => (labels ?? []).map(({ name }) => name);

/** Text typed in a browser comes with CRLF. */
export const withLineFeeds = (text?: string | null): string => (text ?? "").replaceAll("\r\n", "\n");

export const toComment = ({ id, user, body }: RawComment): Comment & { id: number } => ({
  id,
  author: user?.login ?? "",
  body: withLineFeeds(body),
});
