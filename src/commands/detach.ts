import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeFolder } from "../system/disk.ts";
import { distFile } from "../system/dist-file.ts";
import type { Repository } from "../workspace/repository.ts";

const VARIABLE = "PAWL_DETACHED";

/** The run has started in the background, or it ended first, with this output. */
export type Detached = { pid: number; log: string } | { exitCode: number; output: string };

/** Starts a pawl command in a session of its own, and waits until its run has begun, so that a refusal is seen. */
export async function startDetached({ commonDir }: Repository, args: string[], cwd: string): Promise<Detached> {
  const log = join(commonDir, "pawl", "detached", `${new Date().toISOString().replace(/\W/g, "")}-${process.pid}.log`);
  makeFolder(dirname(log));
  const file = openSync(log, "a");
  const child = spawn(process.execPath, [...process.execArgv, distFile("pawl.js"), ...args], {
    cwd,
    env: { ...process.env, [VARIABLE]: "1" },
    detached: true,
    stdio: ["ignore", file, file, "ipc"],
  });
  closeSync(file);
  const outcome = await new Promise<Detached>((resolve, reject) => {
    child.once("error", reject);
    child.once("message", () => resolve({ pid: child.pid ?? 0, log }));
    child.once("exit", (code) => resolve({ exitCode: code ?? 1, output: readFileSync(log, "utf8") }));
  });
  if (child.connected) child.disconnect();
  child.unref();
  return outcome;
}

/** Read at once, so that no agent inherits it. */
let isAwaited = process.env[VARIABLE] !== undefined;
delete process.env[VARIABLE];

/** Lets the command that detached this one return. */
export function confirmStart(): void {
  // That command may be gone, which is no reason to stop.
  if (isAwaited) process.send?.("started", () => {});
  isAwaited = false;
}
