import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { PawlError } from "../core/errors.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { findRepository } from "../workspace/repository.ts";
import { PlanIndex } from "./plan-index.ts";
import { routes } from "./routes.ts";

export interface UiOptions {
  cwd?: string;
  env?: Environment;
  /** Default: the repository's usual one or, if that is taken, any that is free. */
  port?: number;
}

/** Serves the page on 127.0.0.1. The URL holds the token, which is never stored, because an agent could read it. */
export async function serveUi(options: UiOptions = {}): Promise<{ url: string; close(): void }> {
  const { cwd = process.cwd(), env = process.env, port } = options;
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
    throw new PawlError("usage", "--port must be a whole number from 0 to 65535.");
  }
  const repository = await findRepository(cwd, env);
  const token = randomBytes(24).toString("hex");
  const server = createServer(getRequestListener(routes(new PlanIndex(repository, env), token, env).fetch));
  if (port === undefined) await listen(server, usualPort(repository.root)).catch(() => listen(server, 0));
  else await listen(server, port);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** The same each time, so that a page left open can be told that its address has expired. It is below the ephemeral range. */
const usualPort = (root: string) => 20_000 + (hash("sha256", root, "buffer").readUInt32BE() % 7000);

const listen = (server: Server, port: number) =>
  once(server.listen(port, "127.0.0.1"), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const why = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new PawlError("usage", `Port ${port} ${why}.`, "Without --port, pawl takes a free one.");
  });
