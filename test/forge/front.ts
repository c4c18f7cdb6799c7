import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** Serves on a free port of loopback. `answer` gets a whole request, and gives a reply, or nothing to hang up. */
export async function serve(answer) {
  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined);
    const { method, url, headers } = incoming;
    const reply = body && (await answer({ method, url, headers, body }));
    if (!reply) return outgoing.destroy();
    const { "transfer-encoding": _, ...kept } = reply.headers ?? {};
    outgoing.writeHead(reply.status, kept);
    if (reply.breaksOff) outgoing.write(reply.body.subarray(0, 1), () => outgoing.destroy());
    else outgoing.end(reply.body);
  });
  server.keepAliveTimeout = 0;
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port, url: `http://127.0.0.1:${port}`, close };
}

/** Gives nothing if the server hangs up, as it does on a killed client's last request when the tests stop it. */
export function forward(port, { method, url, headers: { "transfer-encoding": _, ...headers }, body }) {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, method, path: url, headers, agent: false }, resolve)
      .on("error", reject)
      .end(body);
  })
    .then(async (reply) => ({ status: reply.statusCode, headers: reply.headers, body: await buffer(reply) }))
    .catch(() => undefined);
}

/** What a request writes, as in "POST /issues/N/comments" or "push refs/heads/main". A read has no such name. */
export function writeOf({ method, url, body }) {
  if (url.endsWith("/git-receive-pack")) {
    const refs = [];
    // Each command is a line with its length in front, up to one of length 0.
    const sizeAt = (at) => Number.parseInt(body.toString("latin1", at, at + 4), 16);
    for (let at = 0; sizeAt(at) > 0; at += sizeAt(at)) {
      refs.push(...(/refs\/[^\0\s]+/.exec(body.toString("latin1", at, at + sizeAt(at))) ?? []));
    }
    return refs.length > 0 ? `push ${refs.sort().join(" ")}` : undefined;
  }
  const path = /\/(?:repos\/[^/]+|projects)\/[^/]+(.*)/.exec(url)?.[1];
  return method === "GET" || path === undefined ? undefined : `${method} ${path.replace(/\/\d+/g, "/N")}`;
}
