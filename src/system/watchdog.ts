import { type ChildProcess, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { distFile } from "./dist-file.ts";
import { endFamily, markOf } from "./family.ts";
import { identify, isAlive } from "./process-table.ts";
import type { Identity } from "./process-types.ts";

/** The pipe carries lines of JSON: the orders once, then the roots of each job as they change. */
interface Orders {
  token: string;
  since: number;
  endedFile: string | undefined;
}
type Roots = Map<string, readonly Identity[]>;

export interface Watchdog {
  /** Starts the watchdog's process, unless it is running. */
  start(): void;
  /** Names a job's processes, which are then found even if they have dropped the marker. */
  guard(mark: string, roots: readonly Identity[]): void;
  /** Ends what is left of the run, then the watchdog. */
  close(): Promise<void>;
}

/** Pawl's side of the pipe. */
export function openWatchdog(token: string, endedFile: string | undefined): Watchdog {
  const roots: Roots = new Map();
  const orders: Orders = { token, since: identify(process.pid).started, endedFile: endedFile && resolve(endedFile) };
  let child: ChildProcess | undefined;
  const send = (message: unknown) => child?.stdin?.write(`${JSON.stringify(message)}\n`);

  function start() {
    if (child) return;
    // Its own session, out of reach of a signal to pawl's group; no environment, so no NODE_OPTIONS.
    child = spawn(process.execPath, [distFile("watchdog.js")], {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("error", () => {
      child = undefined;
    });
    child.on("exit", (_code, signal) => {
      const killedByAnother = signal && !child?.killed;
      child = undefined;
      if (killedByAnother && roots.size > 0) start();
    });
    child.unref();
    (child.stdin as Socket | null)?.on("error", () => {}).unref();
    for (const message of [orders, ...roots]) send(message);
  }

  return {
    start,
    guard(mark, identities) {
      record(roots, mark, identities);
      send([mark, identities]);
    },
    async close() {
      if (child || roots.size > 0) await endRun(orders, roots);
      roots.clear();
      const last = child;
      if (!last) return;
      last.ref();
      await new Promise((done) => last.on("exit", done).on("error", done).kill("SIGKILL"));
    },
  };
}

/** The watchdog's side. The kernel closes the pipe when pawl dies, however it dies. */
export async function standWatch(pipe: NodeJS.ReadableStream): Promise<void> {
  const roots: Roots = new Map();
  let orders: Orders | undefined;
  try {
    for await (const line of createInterface({ input: pipe })) {
      if (orders) record(roots, ...(JSON.parse(line) as [string, Identity[]]));
      else orders = JSON.parse(line) as Orders;
    }
  } catch {
    // A torn line or a broken pipe also means that pawl is dead.
  }
  if (!orders) return;
  if ((await endRun(orders, roots)) !== "survivors" && orders.endedFile) writeFileSync(orders.endedFile, "");
}

function record(roots: Roots, mark: string, identities: readonly Identity[]): void {
  if (identities.length > 0) roots.set(mark, identities);
  else roots.delete(mark);
}

function endRun({ token, since }: Orders, roots: Roots) {
  // The pid of a root that died long ago may by now name a stranger's session.
  return endFamily({ mark: markOf(token), since, roots: [...roots.values()].flat().filter(isAlive) });
}
