import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import { serve } from "../forge/front.ts";
import { until } from "../support/project.ts";

const INSTALLED = join(homedir(), ".cache/pawl/temporal/bin/temporal");
export const TEMPORAL = existsSync(INSTALLED) ? INSTALLED : "temporal";
export const sdk = createRequire(new URL("sdk/", import.meta.url));

/** Histories are kept short, so that even a small epic must continue as new. */
const SHORT_HISTORY = ["--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=60"];

/** A real Temporal server for the tests of a `describe`, on a database that outlives a restart. */
export function useTemporal() {
  const temporal = {};
  let dir, child, ended;
  async function start() {
    const where = ["--ip", "127.0.0.1", "--port", temporal.address.split(":")[1], "--db-filename", join(dir, "db")];
    const env = { HOME: dir, PATH: process.env.PATH };
    child = spawn(TEMPORAL, ["server", "start-dev", "--headless", ...where, ...SHORT_HISTORY], {
      env,
      stdio: "ignore",
    });
    ended = new Promise((resolve) => child.on("close", resolve));
    const ask = () => temporal.client.workflowService.describeNamespace({ namespace: "default" });
    await vi.waitFor(ask, { timeout: 120_000, interval: 250 });
  }
  const kill = () => child.kill("SIGKILL") && ended;

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "pawl-temporal-"));
    const spare = await serve(() => {});
    await spare.close();
    temporal.address = `127.0.0.1:${spare.port}`;
    const { Client, Connection } = sdk("@temporalio/client");
    temporal.client = new Client({ connection: Connection.lazy({ address: temporal.address }) });
    await start();
  });
  afterAll(async () => {
    await Promise.all([temporal.client.connection.close(), kill()]);
    rmSync(dir, { recursive: true, force: true });
  });

  return Object.assign(temporal, {
    restart: () => kill().then(start),
    /** Starts a worker in this clone, and gives it once it takes stories. */
    async worker(clone, ...flags) {
      const run = clone.start("worker", "--temporal", temporal.address, ...flags);
      await until(() => run.seen.stdout.includes("Taking stories"), run);
      return run;
    },
    /** The history of each run of each workflow of a repository. */
    async histories(repo) {
      const found = [];
      for await (const { workflowId, runId } of temporal.client.workflow.list()) {
        if (!workflowId.includes(`/${repo}/`)) continue;
        found.push({ workflowId, history: await temporal.client.workflow.getHandle(workflowId, runId).fetchHistory() });
      }
      return found;
    },
  });
}
