import { setTimeout as sleep } from "node:timers/promises";
import { PawlError } from "../core/errors.ts";
import type { WebhookFormat } from "../settings/notify.ts";
import { fetchFor } from "../system/http.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Message } from "./message.ts";

const RETRY_PAUSE_MS = 1000;

type Post = { json: object } | { text: string; query: Record<string, string> };

/** Each keeps a plan's text from calling on anybody: `<!channel>` in Slack, `@everyone` in Discord. */
const FORMATS: Record<WebhookFormat, (message: Message) => Post> = {
  slack: ({ title, message }) => ({
    json: {
      text: `${title}\n${message}`.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
      mrkdwn: false,
    },
  }),
  discord: ({ title, message }) => ({
    json: {
      content: `${title}\n${message}`.replace(/[\\*_~`|[\]<>]/g, "\\$&").slice(0, 2000),
      allowed_mentions: { parse: [] },
    },
  }),
  // A header could not hold a title that is not Latin-1.
  ntfy: ({ title, message }) => ({ text: message, query: { title } }),
  json: (message) => ({ json: { ...message, text: `${message.title}\n${message.message}` } }),
};

export function formatFor({ hostname }: URL): WebhookFormat {
  if (/^hooks\.slack(?:-gov)?\.com$/.test(hostname)) return "slack";
  if (/(?:^|\.)discord(?:app)?\.com$/.test(hostname)) return "discord";
  return /(?:^|\.)ntfy\./.test(hostname) ? "ntfy" : "json";
}

/** Its errors never hold the URL, which is the secret. */
export async function postWebhook(
  hook: { url: string; format?: WebhookFormat },
  message: Message,
  { env, signal }: { env: Environment; signal: AbortSignal },
): Promise<void> {
  const url = addressOf(hook.url, env);
  const post = FORMATS[hook.format ?? formatFor(url)](message);
  const headers = new Headers({ "content-type": "json" in post ? "application/json" : "text/plain; charset=utf-8" });
  if ("query" in post) for (const [name, value] of Object.entries(post.query)) url.searchParams.set(name, value);
  if (url.username || url.password) {
    const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
    headers.set("authorization", `Basic ${login.toString("base64")}`);
    [url.username, url.password] = ["", ""];
  }
  const body = "json" in post ? JSON.stringify(post.json) : post.text;
  const send = async () => {
    // A redirect would turn the POST into a GET, which succeeds and tells nobody.
    const response = await fetchFor(env)(url, { method: "POST", headers, body, signal, redirect: "manual" }).catch(
      (error) => {
        if (error instanceof PawlError) throw error;
        throw new Error(
          `${url.host} ${signal.aborted ? "did not answer in time" : `cannot be reached (${error.cause?.code ?? "no connection"})`}`,
        );
      },
    );
    await response.body?.cancel();
    return response.status;
  };
  let status = await send();
  // These two say that the message was not taken, so a second try cannot show it twice.
  if (status === 429 || status === 503) status = await sleep(RETRY_PAUSE_MS).then(send);
  if (status >= 300) throw new Error(`${url.host} answered ${status}`);
}

function addressOf(given: string, env: Environment): URL {
  const variable = /^\$\{?(\w+)/.exec(given)?.[1];
  const text = variable ? env[variable]?.trim() : given;
  if (!text) throw new Error(`$${variable} is not set`);
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  throw new Error(`${variable ? `$${variable}` : "its address"} is not an http or https URL`);
}
