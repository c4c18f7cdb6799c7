import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic } from "./model-server-anthropic.ts";
import { gemini } from "./model-server-gemini.ts";
import { openai } from "./model-server-openai.ts";
import { offeredTools, toolCall } from "./model-server-tools.ts";

const FORMATS = [anthropic, openai, gemini];
const USAGE = { input: 1000, cached: 200, output: 50 };

/**
 * A scripted model on loopback, for the real agent CLIs to talk to. It closes when the test ends.
 *
 * Each request that offers tools takes the next step, and the last step repeats. Other requests (titles, summaries)
 * get a stock text, unless the next step has `any: true`. A step is one of these, or a function that is given
 * the request and returns one, or a promise of one:
 *
 *   { text }  { write: { path, content } }  { shell }  { tool: { name, input } }  { empty: true }
 *   { error: 401 | 429 | 500 | 529 | "limit" | "quota" | "toolong" }   in the provider's own shape
 *   { status, body }                                                   any other HTTP reply
 *   { drop: "before" | "mid" }  { hang: "before" | "mid" }             a broken or stalled stream
 *
 * Any step may add `headers`, and a reply `usage` and `stop`. `requests` lists those that took a step. Each has
 * `body`, `headers`, `model`, `tools` (their names), `text` (all that the conversation holds), `last` (its newest
 * message) and `turn` (how many tool results it holds).
 */
export async function startModel(steps) {
  let script = steps;
  let next = 0;
  let serial = 0;
  const requests = [];

  async function serve(incoming, response) {
    const path = incoming.url.split("?")[0];
    if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 100, totalTokens: 100 });
    const format = incoming.method === "POST" && FORMATS.find(({ route }) => route.test(path));
    if (!format) return sendJson(response, 404, { error: { message: "The scripted model does not serve this." } });

    const body = await json(incoming);
    const tools = offeredTools(body);
    const request = describe(body, format, tools, path, incoming.headers);
    let step = script[Math.min(next, script.length - 1)];
    if (tools.length > 0 || step.any) {
      next++;
      requests.push(request);
      if (typeof step === "function") step = await step(request);
    } else step = { text: "A side reply." };

    const reply = {
      id: `${server.address().port}x${++serial}`,
      model: request.model,
      call: toolCall(step, tools),
      text: step.empty ? undefined : (step.text ?? "Half an ans"),
      stop: step.stop,
      usage: { ...USAGE, ...step.usage },
    };
    answer(response, step, format, reply, body.stream || path.includes(":stream"));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      // An agent that is killed hangs up in mid-request. Anything else is a fault in the script, and fails the run.
      if (error.code !== "ECONNRESET") throw error;
    });
  });
  server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\n\r\n"));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    setScript(replacement) {
      script = replacement;
      next = 0;
    },
  };
}

function describe(body, format, tools, path, headers) {
  const messages = format.messages(body);
  return {
    body,
    headers,
    model: body.model ?? /models\/([^:]+)/.exec(path)?.[1],
    tools: tools.map(({ name, type }) => name ?? type),
    text: wordsIn(messages),
    last: wordsIn(messages.findLast(({ role }) => role !== "system")),
    turn: JSON.stringify(messages).split(format.toolResult).length - 1,
  };
}

const wordsIn = (value) =>
  typeof value === "string"
    ? value
    : Object.values(value ?? {})
        .map(wordsIn)
        .join("\n");

function answer(response, step, format, reply, streaming) {
  if (step.status) return sendJson(response, step.status, step.body, step.headers);
  if (step.error) {
    const [status, body, headers] = format.errors[step.error]();
    return sendJson(response, status, body, { ...headers, ...step.headers });
  }
  if (step.drop === "before" || (step.drop && !streaming)) return response.destroy();
  if (step.hang === "before" || (step.hang && !streaming)) return;

  const { whole, events } = format.encode(reply);
  if (!streaming) return sendJson(response, 200, whole, step.headers);
  const sent = step.drop || step.hang ? events.slice(0, Math.ceil(events.length / 2)) : events;
  const frames = sent.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream", ...step.headers });
  response.write(frames.join(""), () => {
    if (step.drop) response.destroy();
    else if (!step.hang) response.end();
  });
}

function sendJson(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}
