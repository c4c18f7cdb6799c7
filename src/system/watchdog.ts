import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { distFile } from "./dist-file.ts";
import { identify, isAlive } from "./process-table.ts";
import { endTree, markOf } from "./process-tree.ts";
import type { Identity } from "./process-types.ts";

/**
 * A shell does the waiting, at a hundredth of Node's cost. Each whole line from pawl lists all the roots, and the
 * kernel closes the pipe when pawl dies, however it dies. The script is open already, so it outlasts an upgrade of pawl.
 */
const WAIT = `trap '' TERM INT HUP; while read -r line; do roots=$line; done; exec "$0" - "$1" $roots <&3`;

interface WatchdogConfig {
  token: string;
  since: number;
  endedFile: string | undefined;
  /** The sandbox's temporary folder. */
  temp: string | undefined;
}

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
  const roots = new Map<string, readonly Identity[]>();
  const allRoots = () => [...roots.values()].flat();
  const config: WatchdogConfig = {
    token,
    since: identify(process.pid).started,
    endedFile: endedFile && resolve(endedFile),
    temp,
  };
  let child: ChildProcess | undefined;
  const send = () => child?.stdin?.write(`${allRoots().map(toWord).join(" ")}\n`);

  function start() {
    if (child) return;
    const script = openSync(distFile("watchdog.cjs"), "r");
    // Its own session, out of reach of a signal to pawl's group; no environment, so no NODE_OPTIONS.
    child = spawn("/bin/sh", ["-c", WAIT, process.execPath, JSON.stringify(config)], {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["pipe", "ignore", "ignore", script],
    });
    closeSync(script);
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
    send();
  }

  return {
    start,
    guard(mark, identities) {
      if (identities.length > 0) roots.set(mark, identities);
      else roots.delete(mark);
      send();
    },
    async close() {
      if (child || roots.size > 0) await endRun(config, allRoots());
      roots.clear();
      const last = child;
      if (!last) return;
      last.ref();
      await new Promise((done) => last.on("exit", done).on("error", done).kill("SIGKILL"));
    },
  };
}

/** What the shell becomes once pawl is dead. */
export async function cleanUpAfterDeath([json = "", ...roots]: string[]): Promise<void> {
  const config: WatchdogConfig = JSON.parse(json);
  const outcome = await endRun(config, roots.map(fromWord));
  if (outcome !== "survivors" && config.endedFile) writeFileSync(config.endedFile, "");
  if (config.temp) rmSync(config.temp, { recursive: true, force: true });
}

const toWord = ({ pid, started }: Identity) => `${pid}:${started}`;

function fromWord(word: string): Identity {
  const [pid, started] = word.split(":");
  return { pid: Number(pid), started: Number(started) };
}

function endRun({ token, since }: WatchdogConfig, roots: Identity[]) {
  // The pid of a root that died long ago may by now name a stranger's session.
  return endTree({ mark: markOf(token), since, roots: roots.filter(isAlive) });
}
