import { setTimeout as delay } from "node:timers/promises";
import { Gitlab } from "@gitbeaker/core";
import { createRequesterFn, type RequestOptions } from "@gitbeaker/requester-utils";
import { PawlError } from "../../core/errors.ts";
import type { ForgeAddress } from "../address.ts";
import { type Access, ForgeDown } from "../forge.ts";
import { fetchWhole, LONGEST_LIMIT_S, RETRIES, Refusal, repeating } from "../http.ts";

export type Client = ReturnType<typeof openClient>;

/** The most that GitLab gives. Gitbeaker follows the links to the later pages. */
export const LONG_PAGES = { perPage: 100 };

const URL_FIX = "Check `forge` in pawl.yaml. Its `url` is GitLab's root, with the path if GitLab is under one.";

/**
 * Gitbeaker, on pawl's own HTTP layer. The one in `@gitbeaker/rest` knows no proxy, and repeats a POST after a 502.
 * Here a POST is sent once, so its caller must look first, inside `again`.
 */
export function openClient({ api, repo }: ForgeAddress, { token, backoffMs, onWrite }: Access) {
  const root = api.replace(/\/api\/v4$/, "");
  const again = repeating(backoffMs);

  async function send(url: URL, method: string, body: RequestOptions["body"], limited = 0): Promise<Response> {
    const what = `${method} ${url.pathname}`;
    // Unlike PRIVATE-TOKEN, this header takes every kind of token, and does not follow a job's log to another host.
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", "user-agent": "pawl" };
    // A redirected POST would become a GET, and seem to succeed.
    const redirect = method === "GET" ? "follow" : "manual";
    const response = await fetchWhole(url.href, { method, headers, body, redirect }).catch((error) => {
      throw error instanceof PawlError ? error : new ForgeDown(`${what}: ${error.cause?.message || error.message}`);
    });
    if (response.ok) return response;

    const { status } = response;
    const seconds = Number(response.headers.get("retry-after") ?? Number.NaN);
    if (status === 429 && seconds <= LONGEST_LIMIT_S && limited < RETRIES) {
      await delay(seconds * 1000);
      return send(url, method, body, limited + 1);
    }
    const said = `${what}: ${reasonIn(await response.text()).slice(0, 300)}`;
    if (status >= 500 || status === 408 || status === 429) throw new ForgeDown(said);
    throw new Refusal(status, `The forge answered ${status} to ${said}`, status < 400 ? URL_FIX : undefined);
  }

  async function request(endpoint: string, options: RequestOptions = {}) {
    const { method = "GET", prefixUrl = "", searchParams = "", body } = options;
    const url = Object.assign(new URL(`${prefixUrl.replace(/\/$/, "")}/${endpoint}`), { search: searchParams });
    if (method !== "GET") onWrite?.();
    const once = () => send(url, method, body);
    const response = await (method === "POST" ? once() : again(once));
    const reply = endpoint.endsWith("/trace") ? await response.text() : await jsonOf(response);
    return { body: reply, status: response.status, headers: Object.fromEntries(response.headers) };
  }

  /** For what the REST API lacks. It only reads. */
  async function query<Data>(text: string, variables: Record<string, unknown>): Promise<Data> {
    const ask = () => send(new URL(`${root}/api/graphql`), "POST", JSON.stringify({ query: text, variables }));
    const { data, errors }: { data: Data; errors?: { message: string }[] } = await jsonOf(await again(ask));
    if (errors?.[0]) throw new Refusal(400, `GitLab's GraphQL API answered: ${errors[0].message.slice(0, 300)}`);
    return data;
  }

  const requesterFn = createRequesterFn(async (_, options) => options, request);
  const rest = new Gitlab({ host: root, requesterFn, queryTimeout: null, rateLimits: {} });
  return { rest, query, again, repo };
}

async function jsonOf(response: Response) {
  if (response.status === 204) return null;
  if (response.headers.get("content-type")?.includes("json")) return JSON.parse(await response.text());
  throw new Refusal(response.status, `${response.url} is not GitLab's API: its reply is no JSON.`, URL_FIX);
}

/** A `message` is a sentence, a list of them, or an object with a list for each field. */
function reasonIn(text: string): string {
  try {
    const { message, error_description, error } = JSON.parse(text);
    const reason = message ?? error_description ?? error ?? text;
    return typeof reason === "string" ? reason : JSON.stringify(reason);
  } catch {
    return text;
  }
}
