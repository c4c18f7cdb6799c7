import { LinearError, LinearErrorType, LinearGraphQLClient, RatelimitedLinearError } from "@linear/sdk";
import { repeating } from "../http.ts";
import { type TrackerAccess, trackerClient } from "../tracker-client.ts";

const API = "https://api.linear.app/graphql";
const TOKEN_FIX = "Put a Linear API key in PAWL_TRACKER_TOKEN. It is made under Settings, Security & access.";
const PASSING_FAULTS = [LinearErrorType.InternalError, LinearErrorType.LockTimeout];

type Variables = Record<string, unknown>;

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

/** The arguments and the fields of a list that is read a page at a time. Its query must declare `$after: String`. */
export const paged = (fields: string, filter = ""): string =>
  `(first: 100, after: $after ${filter}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;

export type LinearApi = ReturnType<typeof openLinearApi>;

/**
 * The queries are pawl's own, on the SDK's transport. The SDK's models would ask once more for each comment's author,
 * and Linear limits both the requests and the fields in an hour.
 */
export function openLinearApi(access: TrackerAccess) {
  const client = trackerClient("Linear", TOKEN_FIX, access);
  const graphql = new LinearGraphQLClient(access.settings.url ?? API, { fetch: client.fetch });
  const again = repeating(access.backoffMs);

  /** For a write that would happen twice if sent twice. */
  async function sendOnce<Data>(query: string, variables: Variables = {}): Promise<Data> {
    const token = client.token();
    const authorization = token.startsWith("lin_oauth_") ? `Bearer ${token}` : token;
    const { data } = await graphql.rawRequest<Data, Variables>(query, variables, { authorization }).catch(explain);
    if (Object.values<{ success?: boolean }>(data ?? {}).some((payload) => payload?.success === false)) {
      throw client.refusal(400, `${Object.keys(data ?? {})} did not succeed.`);
    }
    return data as Data;
  }

  /** Linear tells of most faults in the body, with a status of 200 or 400. */
  function explain(error: unknown): Promise<never> {
    if (error instanceof SyntaxError) throw client.down("its reply is not JSON.");
    if (!(error instanceof LinearError)) throw error;
    const { type, message, status = 400 } = error;
    if (error instanceof RatelimitedLinearError) return client.limited(secondsToReset(error));
    if (type && PASSING_FAULTS.includes(type)) throw client.down(message);
    if (type === LinearErrorType.AuthenticationError) throw client.refusal(401, message);
    throw client.refusal(/^entity not found/i.test(message) ? 404 : Math.max(status, 400), message);
  }

  const send = <Data>(query: string, variables?: Variables) => again(() => sendOnce<Data>(query, variables));

  async function list<Data, Node>(query: string, variables: Variables, pageIn: (data: Data) => Page<Node>) {
    const all: Node[] = [];
    for (let after: Page<Node>["pageInfo"]["endCursor"]; ; ) {
      const { nodes, pageInfo } = pageIn(await send<Data>(query, { ...variables, after }));
      all.push(...nodes);
      if (!pageInfo.hasNextPage) return all;
      after = pageInfo.endCursor;
    }
  }

  /** One of an issue's own lists, such as its comments. */
  const listOn = <Node>(id: unknown, name: string, fields: string) =>
    list(
      `query ($id: String!, $after: String) { issue(id: $id) { page: ${name}${paged(fields)} } }`,
      { id },
      ({ issue }: { issue: { page: Page<Node> } }) => issue.page,
    );

  return { send, sendOnce, list, listOn, again };
}

/** There is one limit on requests and one on their complexity. Each resets at a time in milliseconds. */
function secondsToReset(error: RatelimitedLinearError): number {
  const resetAt = error.requestsRemaining === 0 ? error.requestsResetAt : error.complexityResetAt;
  return error.retryAfter ?? (resetAt ? (resetAt - Date.now()) / 1000 : 0);
}
