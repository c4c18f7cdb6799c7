import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { forward } from "../forge/front.ts";

/** A proxy on loopback. Whatever host is asked for, it forwards to `port` on loopback, and it refuses every tunnel. */
export async function proxyTo(port) {
  const asked = [];
  const note = ({ method, url, headers }) => asked.push([method, url, headers["proxy-authorization"]].join(" ").trim());
  const server = createServer(async (request, response) => {
    note(request);
    const { method, headers } = request;
    const { pathname, search } = new URL(request.url);
    const reply = await forward(port, { method, url: pathname + search, headers, body: await buffer(request) });
    const { "transfer-encoding": _, ...kept } = reply.headers;
    response.writeHead(reply.status, kept).end(reply.body);
  });
  server.on("connect", (request, socket) => {
    note(request);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { address: `127.0.0.1:${server.address().port}`, asked };
}
