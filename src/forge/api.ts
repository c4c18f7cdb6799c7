import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import Bottleneck from "bottleneck/light.js";
import { PawlError } from "../core/errors.ts";
import { type ForgeAddress, limitsWrites } from "./address.ts";
import { ForgeDown } from "./forge.ts";
import { fetchWhole, LONGEST_LIMIT_S, RETRIES, Refusal, repeating } from "./http.ts";

type Parameters = Record<string, unknown>;

export type Api = ReturnType<typeof openApi>;

/** In a route, `~` stands for the repository. */
export function openApi(address: ForgeAddress, token: string, backoffMs: number, onWrite = () => {}) {
  const { kind, api, repo } = address;
  const waitsOut = (seconds: number, _: unknown, __: unknown, tries: number) =>
    seconds <= LONGEST_LIMIT_S && tries < RETRIES;
  const unpaced = { write: new Bottleneck.Group(), notifications: new Bottleneck.Group() };
  const pacing = limitsWrites(address) ? {} : unpaced;
  const octokit = new (Octokit.plugin(paginateRest, retry, throttling))({
    baseUrl: api,
    auth: token,
    userAgent: "pawl",
    request: { fetch: fetchWhole },
    retry: { retries: RETRIES, retryAfterBaseValue: backoffMs / 2, doNotRetry: FINAL },
    throttle:
      kind === "github" ? { onRateLimit: waitsOut, onSecondaryRateLimit: waitsOut, ...pacing } : { enabled: false },
  });
  const full = (route: string) => route.replace("~", `/repos/${repo}`);

  function send<Reply>(route: string, parameters: Parameters = {}): Promise<Reply> {
    if (!route.startsWith("GET")) onWrite();
    return octokit.request(full(route), parameters).then(({ data }) => data, explain);
  }

  /** A page that is no list is one item. It stops at the first page that holds an item which is `enough`. */
  async function list<Item>(route: string, parameters: Parameters = {}, enough = (_: Item) => false) {
    const size = kind === "github" ? { per_page: 100 } : { limit: 50 };
    const items: Item[] = [];
    try {
      for await (const { data } of octokit.paginate.iterator<Item>(full(route), { ...size, ...parameters })) {
        const page = [data].flat() as Item[];
        items.push(...page);
        if (page.some(enough)) break;
      }
      return items;
    } catch (error) {
      return explain(error as Error);
    }
  }

  /** For a write that would happen twice if sent twice. Its `step` must look first, and be inside `again`. */
  const sendOnce = <Reply>(route: string, parameters: Parameters) =>
    send<Reply>(route, { ...parameters, request: { retries: 0 } });

  /** GraphQL answers 200 to what it refuses. */
  function graphql<Reply>(query: string, variables: Parameters): Promise<Reply> {
    if (query.startsWith("mutation")) onWrite();
    return octokit.graphql<Reply>(query, variables).catch((error) => {
      if (error.name !== "GraphqlResponseError") return explain(error);
      const said = `The forge answered: ${error.errors[0]?.message.slice(0, 300)}`;
      throw error.errors[0]?.type === "RATE_LIMITED" ? new ForgeDown(said) : new Refusal(422, said);
    });
  }

  return { send, list, sendOnce, graphql, again: repeating(backoffMs) };
}

const FINAL = [400, 401, 403, 404, 405, 409, 410, 412, 413, 422, 423, 429, 451];

interface Failure extends Error {
  status?: number;
  request?: { method: string; url: string };
  response?: { headers: Record<string, string | undefined> };
}

function explain(error: Failure): never {
  const { status, request, response, message, cause } = error;
  if (cause instanceof PawlError) throw cause;
  if (!status || !request) throw error;
  const said = `${request.method} ${new URL(request.url).pathname}: ${message.slice(0, 300)}`;
  if (status >= 500 || status === 429 || (status === 403 && /rate limit/i.test(message))) throw new ForgeDown(said);
  const needed = status === 403 && response?.headers["x-accepted-github-permissions"];
  const fix = needed ? `Give the token this permission: ${needed}` : undefined;
  throw new Refusal(status, `The forge answered ${status} to ${said}`, fix);
}
