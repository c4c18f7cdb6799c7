import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook on loopback. It answers with each of `statuses` in turn and then with 200; `null` never answers. */
export async function receiver(...statuses) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    posts.push({ url: request.url, headers: request.headers, body });
    const [status = 200] = statuses.splice(0, 1);
    if (status !== null) response.writeHead(status, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return {
    url: `http://127.0.0.1:${server.address().port}/secret-path`,
    posts,
    close,
    bodies: () => posts.map(({ body }) => JSON.parse(body)),
  };
}
