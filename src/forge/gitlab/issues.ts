import type { IssueKey } from "../../core/issue-key.ts";
import { unless } from "../http.ts";
import { hasLabel, type Tracker } from "../tracker.ts";
import { type Client, LONG_PAGES } from "./client.ts";
import type { Members } from "./members.ts";
import { fromGitlab } from "./quick-actions.ts";
import { labelsOf, threadsOn } from "./threads.ts";

const CHILDREN = `query ($path: ID!, $iid: String!, $after: String) {
  project(fullPath: $path) { workItems(iid: $iid) { nodes { widgets { ... on WorkItemWidgetHierarchy {
    children(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { iid namespace { fullPath } } }
  } } } } }
}`;

interface Children {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: { iid: string; namespace: { fullPath: string } | null }[];
}
type ChildrenReply = { project: { workItems: { nodes: { widgets: { children?: Children }[] }[] } | null } | null };

export function issuesOn(client: Client, members: Members): Tracker {
  const { rest, query, repo } = client;

  /** An issue's tasks, which are numbered with the issues. */
  async function subIssues(key: IssueKey, after: string | null = null): Promise<number[]> {
    const { project } = await query<ChildrenReply>(CHILDREN, { path: repo, iid: String(key), after });
    const children = project?.workItems?.nodes[0]?.widgets.find((widget) => widget.children)?.children;
    if (!children) return [];
    const here = children.nodes.filter(({ namespace }) => namespace?.fullPath.toLowerCase() === repo.toLowerCase());
    const { hasNextPage, endCursor } = children.pageInfo;
    return [...here.map(({ iid }) => Number(iid)), ...(hasNextPage ? await subIssues(key, endCursor) : [])];
  }

  return {
    name: repo,
    ...threadsOn<IssueKey>(client, members, "issues"),
    subIssues: (key) => subIssues(key),
    trustsAuthor: ({ author }) => members.trusts(author),
    async issue(key) {
      if (typeof key !== "number") return undefined;
      const raw = await rest.Issues.show(key, { projectId: repo }).catch(unless(404));
      return (
        raw && {
          key,
          title: raw.title,
          body: fromGitlab(raw.description),
          author: raw.author.username,
          isOpen: raw.state === "opened",
          isPull: false,
          labels: labelsOf(raw),
          url: raw.web_url,
        }
      );
    },
    async issuesLabelled(label) {
      const listed = await rest.Issues.all({ ...LONG_PAGES, projectId: repo, state: "opened", labels: label });
      // To GitLab, the names Any and None are no names.
      return listed.filter((raw) => hasLabel(labelsOf(raw), label)).map(({ iid }) => iid);
    },
    async blockedBy(key) {
      const links = await rest.IssueLinks.all(repo, Number(key));
      const blockers = links.filter(({ link_type }) => link_type === "is_blocked_by");
      if (blockers.length === 0) return [];
      const { id } = await rest.Projects.show(repo);
      return blockers.filter(({ project_id }) => project_id === id).map(({ iid }) => iid);
    },
    async closeIssue(key) {
      await rest.Issues.edit(repo, Number(key), { stateEvent: "close" });
    },
    closingLine: ({ key }) => `Closes #${key}`,
    linkPull: async () => {},
    closesOnMerge: true,
  };
}
