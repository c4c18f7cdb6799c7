import type { Client, RequestConfig } from "jira.js";
import { IssueComments } from "jira.js/version3/issueComments";
import { IssueRemoteLinks } from "jira.js/version3/issueRemoteLinks";
import { IssueSearch } from "jira.js/version3/issueSearch";
import { Issues } from "jira.js/version3/issues";
import { Myself } from "jira.js/version3/myself";
import { UserSearch } from "jira.js/version3/userSearch";
import { repeating } from "../http.ts";
import { type TrackerAccess, trackerClient } from "../tracker-client.ts";

const TOKEN_FIX = "Put your email address and a Jira API token in PAWL_TRACKER_TOKEN, as in you@example.com:TOKEN";

export type JiraApi = ReturnType<typeof openJiraApi>;

/** The routes are those of jira.js, and the transport is pawl's. A POST is sent once: its caller repeats it, if that is safe. */
export function openJiraApi(access: TrackerAccess) {
  const client = trackerClient("Jira", TOKEN_FIX, access);
  const root = access.settings.url?.replace(/\/+$/, "");
  const again = repeating(access.backoffMs);

  async function sendOnce({ url, method, params = {}, data }: RequestConfig): Promise<unknown> {
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    const query = String(new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])));
    const token = client.token();
    const authorization = token.includes(":") ? `Basic ${btoa(token)}` : `Bearer ${token}`;
    const headers = { authorization, accept: "application/json", "content-type": "application/json" };
    const response = await client.fetch(`${root}${url}${query && `?${query}`}`, {
      method,
      headers,
      body: JSON.stringify(data),
    });
    if (response.status === 429) return client.limited(Number(response.headers.get("retry-after")));
    const text = await response.text();
    const reply = parse(text);
    if (!response.ok) throw client.refusal(response.status, `${method} ${url}: ${complaintsIn(reply) || text}`);
    if (text && reply === undefined) throw client.refusal(response.status, `${method} ${url}: the reply is not JSON.`);
    return reply;
  }

  const sendRequest = (request: RequestConfig) =>
    request.method === "POST" ? sendOnce(request) : again(() => sendOnce(request));
  const transport = { sendRequest } as Client;
  return {
    ...{ root, again },
    issues: new Issues(transport),
    comments: new IssueComments(transport),
    links: new IssueRemoteLinks(transport),
    search: new IssueSearch(transport),
    myself: new Myself(transport),
    users: new UserSearch(transport),
  };
}

type Complaints = { errorMessages?: string[]; errors?: Record<string, string> } | undefined;

const complaintsIn = (reply: Complaints) =>
  [...(reply?.errorMessages ?? []), ...Object.values(reply?.errors ?? {})].join(" ");

function parse(text: string): Complaints {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
