import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build } from "tsdown";
import { beforeAll, onTestFinished } from "vitest";
import { identify, processTable } from "../../src/system/process-table.ts";
import { distFile } from "../support/built.ts";
import { cleanEnv } from "../support/scratch.ts";

/** Builds owner.ts for this file's tests. The result starts one, which waits for `go` before it takes the lock. */
export function owners() {
  let outDir = "";
  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), "pawl-owner-"));
    const entry = { owner: "test/system/owner.ts" };
    const copy = ["package.json", distFile("watchdog.cjs")];
    await build({ config: false, entry, outDir, copy, dts: false, fixedExtension: false, logLevel: "silent" });
    return () => rmSync(outDir, { recursive: true });
  });

  return async (dir, { script = "", job = {} } = {}) => {
    const args = [join(outDir, "owner.js"), dir, script, JSON.stringify(job)];
    const env = cleanEnv({ NODE: process.execPath });
    const child = spawn(process.execPath, args, { env, detached: true, stdio: ["pipe", "pipe", "inherit"] });
    const exited = once(child, "exit");
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const next = async () => JSON.parse((await lines.next()).value);
    const kill = (signal = "SIGKILL") => child.kill(signal) && exited;
    onTestFinished(() => kill());
    await next();
    return {
      ...identify(child.pid),
      next,
      kill,
      exited,
      go: () => child.stdin.write("go\n") && next(),
      finish: () => child.stdin.write("finish\n") && exited,
    };
  };
}

/** The one child of an owner that has an empty environment. */
export const watchdogOf = (owner) =>
  processTable
    .list(owner.started)
    .find((entry) => entry.parent === owner.pid && !entry.environment?.includes("PAWL_JOBS"));
