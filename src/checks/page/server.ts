import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Serve } from "../../core/page.ts";
import type { ProcessResult, ProcessSpec, Supervisor } from "../../system/supervisor-types.ts";

const USUAL_WAIT_MS = 180_000;

/** Why there is no server to use. */
export type Unserved = { end: "taken" | "silent"; url: string } | { end: "ended"; how: ProcessResult };

/** Starts the project's server, gives `use` its address once it listens, and ends it. */
export async function withServer<Value>(
  serve: Serve,
  supervisor: Supervisor,
  job: Omit<ProcessSpec, "command" | "args"> & { signal: AbortSignal },
  use: (url: string) => Promise<Value>,
): Promise<{ end: "used"; value: Value } | Unserved> {
  const port = serve.url.includes("{port}") ? await freePort() : "";
  const [run = "", url = ""] = [serve.run, serve.url].map((text) => text.replaceAll("{port}", port));
  // Whatever is there already may be serving other code.
  if (await isListening(url)) return { end: "taken", url };

  const stop = new AbortController();
  const signal = AbortSignal.any([job.signal, stop.signal]);
  // Some servers, such as Vite, end when their input does.
  const stdin = new PassThrough();
  const running = supervisor.run({ ...job, command: "/bin/sh", args: ["-c", `exec 2>&1; ${run}`], stdin, signal });
  try {
    for (const end = performance.now() + (serve.wait ?? USUAL_WAIT_MS); !(await isListening(url)); ) {
      const how = await Promise.race([running, setTimeout(100)]);
      if (how) return { end: "ended", how };
      if (performance.now() > end) return { end: "silent", url };
    }
    return { end: "used", value: await use(url) };
  } finally {
    stop.abort();
    await running;
  }
}

async function isListening(url: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(url);
  const socket = connect(Number(port || (protocol === "https:" ? 443 : 80)), hostname.replace(/^\[|\]$/g, ""));
  return once(socket, "connect", { signal: AbortSignal.timeout(5000) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}
