import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import type { Environment } from "./supervisor-types.ts";

/** Long enough to outlast a short agent call. */
const IDLE_MS = 60_000;

export interface Exchange {
  request: string;
  /** The last bytes of the reply on stdout, and on stderr if that has one too. */
  end: string;
  errorEnd?: string;
}

/** With no `stdout`, the program ended before its reply did. */
export type Ask = (exchange: Exchange) => Promise<{ stdout?: Buffer; stderr: Buffer }>;

/**
 * A program that answers requests on stdin, kept while there are any. A process as large as Node takes longer to fork
 * than most git commands take to run. Each ends when its input does, so it cannot outlive pawl.
 */
export function coprocesses(program: string, args: string[], env: Environment): Ask {
  const idle = new Set<Ask>();
  return (exchange) => {
    const [ask = start(program, args, env, idle)] = idle;
    idle.delete(ask);
    return ask(exchange);
  };
}

function start(program: string, args: string[], env: Environment, idle: Set<Ask>): Ask {
  const child = spawn(program, args, { cwd: "/", env, detached: true });
  let timer: NodeJS.Timeout | undefined;
  const hold = (how: "ref" | "unref") => {
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket)[how]();
  };
  const close = () => {
    idle.delete(ask);
    child.stdin.end();
  };
  const ask: Ask = async ({ request, end, errorEnd }) => {
    clearTimeout(timer);
    hold("ref");
    child.stdin.write(request);
    const errors = listen(child.stderr, errorEnd);
    const { bytes, isWhole } = await listen(child.stdout, end).heard;
    if (isWhole && !errorEnd) errors.stop();
    const stderr = (await errors.heard).bytes;
    if (!isWhole) return { stderr };
    hold("unref");
    timer = setTimeout(close, IDLE_MS).unref();
    idle.add(ask);
    return { stdout: bytes, stderr };
  };
  child
    .on("exit", close)
    .on("error", close)
    .stdin.on("error", () => {});
  return ask;
}

/** Hears a stream up to `end`, which is left out, or until it closes. */
function listen(stream: Readable, end = "") {
  const chunks: Buffer[] = [];
  let tail = "";
  let stop = () => {};
  const heard = new Promise<{ bytes: Buffer; isWhole: boolean }>((resolve) => {
    const take = (chunk: Buffer) => {
      chunks.push(chunk);
      tail = (tail + chunk.subarray(-end.length).toString("latin1")).slice(-end.length);
      if (end && tail === end) stop();
    };
    stop = () => {
      stream.off("data", take).off("close", stop);
      const isWhole = end !== "" && tail === end;
      resolve({ bytes: Buffer.concat(chunks).subarray(0, isWhole ? -end.length : undefined), isWhole });
    };
    stream.on("data", take).on("close", stop);
    if (stream.destroyed) stop();
  });
  return { heard, stop };
}
