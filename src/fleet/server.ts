import { addAbortListener } from "node:events";
import { Client, Connection } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { PawlError } from "../core/errors.ts";
import type { ForgeAddress } from "../forge/address.ts";

export interface Server {
  client: Client;
  /** For a worker's own connection. */
  options: ReturnType<typeof loadClientConnectConfig>["connectionOptions"];
  /** The task queue of this repository. */
  queue: string;
}

/** The namespace, TLS and the API key come from Temporal's own variables and profiles. */
export async function reachServer(address: string, { host, repo }: ForgeAddress): Promise<Server> {
  let connection: Connection | undefined;
  try {
    const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
    const options = { ...connectionOptions, address };
    connection = await Connection.connect({ ...options, connectTimeout: "5s" });
    await connection.workflowService.describeNamespace({ namespace });
    const queue = `pawl/${host.replace(/:\d+$/, "")}/${repo}`.toLowerCase();
    return { client: new Client({ connection, namespace }), options, queue };
  } catch (error) {
    await connection?.close();
    throw new PawlError(
      "waiting",
      `Temporal at ${address} ${connection ? "refuses" : "cannot be reached"}: ${(error as Error).message}`,
      "Check the address, that the server runs, and TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and TEMPORAL_TLS.",
    );
  }
}

/** Temporal never takes its listener off a signal, so each call gets a signal of its own. */
export function untilAborted<Reply>(client: Client, signal: AbortSignal, ask: () => Promise<Reply>): Promise<Reply> {
  const call = new AbortController();
  const link = addAbortListener(signal, () => call.abort());
  return client.withAbortSignal(call.signal, ask).finally(() => link[Symbol.dispose]());
}
