import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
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
  /** Default: any that is free. */
  port?: number;
}

/** Serves the page on 127.0.0.1. The URL holds the token. */
export async function serveUi(options: UiOptions = {}): Promise<{ url: string; close(): void }> {
  const { cwd = process.cwd(), env = process.env, port = 0 } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new PawlError("usage", "--port must be a whole number from 0 to 65535.");
  }
  const catalogue = new PlanIndex(await findRepository(cwd, env), env);
  const token = randomBytes(24).toString("hex");
  const server = createServer(getRequestListener(routes(catalogue, token, env).fetch));
  await once(server.listen(port, "127.0.0.1"), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const why = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new PawlError("usage", `Port ${port} ${why}.`, "Without --port, pawl takes a free one.");
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
