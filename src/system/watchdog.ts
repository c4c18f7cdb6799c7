import { type ChildProcess, spawn } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { distFile } from "./dist-file.ts";
import { identify, isAlive } from "./process-table.ts";
import { endTree, markOf } from "./process-tree.ts";
import type { Identity } from "./process-types.ts";

/** The pipe carries lines of JSON: the config once, then the roots of each program as they change. */
interface WatchdogConfig {
  token: string;
  since: number;
  endedFile: string | undefined;
  /** The sandbox's temporary folder. */
  temp: string | undefined;
}
type Roots = Map<string, readonly Identity[]>;

export interface Watchdog {
  /** Starts the watchdog's process, unless it is running. */
  start(): void;
  /** Names a program's processes, which are then found even if they have dropped the marker. */
  guard(mark: string, roots: readonly Identity[]): void;
  /** Ends what is left of the run, then the watchdog. */
  close(): Promise<void>;
}

/** Pawl's side of the pipe. */
export function openWatchdog(token: string, endedFile: string | undefined, temp?: string): Watchdog {
  const roots: Roots = new Map();
  const config: WatchdogConfig = {
    token,
    since: identify(process.pid).started,
    endedFile: endedFile && resolve(endedFile),
    temp,
  };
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
    for (const message of [config, ...roots]) send(message);
  }

  return {
    start,
    guard(mark, identities) {
      record(roots, mark, identities);
      send([mark, identities]);
    },
    async close() {
      if (child || roots.size > 0) await endRun(config, roots);
      roots.clear();
      const last = child;
      if (!last) return;
      last.ref();
      await new Promise((done) => last.on("exit", done).on("error", done).kill("SIGKILL"));
    },
  };
}

/** The watchdog's side. The kernel closes the pipe when pawl dies, however it dies. */
export async function runWatchdog(pipe: NodeJS.ReadableStream): Promise<void> {
  const roots: Roots = new Map();
  let config: WatchdogConfig | undefined;
  try {
    for await (const line of createInterface({ input: pipe })) {
      if (config) record(roots, ...(JSON.parse(line) as [string, Identity[]]));
      else config = JSON.parse(line) as WatchdogConfig;
    }
  } catch {
    // A torn line or a broken pipe also means that pawl is dead.
  }
  if (!config) return;
  if ((await endRun(config, roots)) !== "survivors" && config.endedFile) writeFileSync(config.endedFile, "");
  if (config.temp) rmSync(config.temp, { recursive: true, force: true });
}

function record(roots: Roots, mark: string, identities: readonly Identity[]): void {
  if (identities.length > 0) roots.set(mark, identities);
  else roots.delete(mark);
}

function endRun({ token, since }: WatchdogConfig, roots: Roots) {
  // The pid of a root that died long ago may by now name a stranger's session.
  return endTree({ mark: markOf(token), since, roots: [...roots.values()].flat().filter(isAlive) });
}
