import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { GITHUB_PACE } from "../core/epic/pace.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { RunStory } from "../delivery/epic/options.ts";
import { limitsWrites } from "../forge/address.ts";
import { connect, findForge } from "../forge/connect.ts";
import { assertLimits } from "../runner/start/run-settings.ts";
import { distFile } from "../system/dist-file.ts";
import { sleepUntil } from "../system/sleep.ts";
import { forgeActivities } from "./forge-activities.ts";
import { type StoryRun, storyQueue } from "./protocol.ts";
import { reachServer } from "./server.ts";
import { clearWorktrees, type WorkerContext, workOnStory } from "./story-activity.ts";
import { takeFolder } from "./worker-clone.ts";

export interface WorkerOptions {
  address: string;
  dir?: string;
  /** How many stories it works on at once. */
  jobs?: number;
  /** Replaces `forge.lease`, in milliseconds. */
  lease?: number;
  /** It takes no more stories, and ends when those in hand have. */
  draining: AbortSignal;
  /** It hands back those in hand too. */
  closing: AbortSignal;
  runStory: RunStory;
  note(text: string, story?: IssueKey): void;
}

/** An agent that had these could approve its own gates. */
const TEMPORAL_SECRETS = { TEMPORAL_API_KEY: undefined, TEMPORAL_TLS_CLIENT_KEY_DATA: undefined };

/** Takes this repository's stories, and runs its epics' workflows, until it has drained. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { address, jobs = 1, lease, draining, note } = options;
  assertLimits({ jobs });
  const { checkout, settings, address: forge } = await findForge();
  const env = { ...process.env, ...TEMPORAL_SECRETS };
  const own = await takeFolder(checkout, env, options.dir);
  async function connectOwn(onWrite?: () => void) {
    const connection = await connect({ env, own, onWrite });
    return { ...connection, timing: { ...connection.timing, lease: lease ?? connection.timing.lease } };
  }
  const connection = await connectOwn();
  // A worker with a bad token would stop every story that it took.
  await connection.forge.defaultBranch();

  const { client, queue, options: connectionOptions } = await reachServer(address, forge);
  Runtime.install({
    logger: new DefaultLogger("ERROR", ({ message }) => note(`Temporal: ${message}`)),
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
    shutdownSignals: [],
  });
  const shared = {
    connection: await NativeConnection.connect(connectionOptions),
    namespace: client.options.namespace,
    // A cancellation comes with the reply to a heartbeat.
    maxHeartbeatThrottleInterval: Math.min(connection.timing.lease / 5, 5000),
  };
  const workflows = await Worker.create({
    ...shared,
    taskQueue: queue,
    workflowsPath: distFile("fleet-workflow.mjs"),
    activities: forgeActivities(connection, settings.forge?.pace ?? (limitsWrites(forge) ? GITHUB_PACE : undefined)),
    shutdownGraceTime: "2h",
    stickyQueueScheduleToStartTimeout: "3s",
  });

  async function takeStories(): Promise<void> {
    while (!draining.aborted) {
      const limited = new AbortController();
      let resetAt = 0;
      const context: WorkerContext = {
        ...{ ...options, client, connect: connectOwn, active: new Set() },
        pauseUntil(epochMs) {
          resetAt = Math.max(resetAt, epochMs);
          limited.abort();
        },
      };
      const stories = await Worker.create({
        ...shared,
        taskQueue: storyQueue(queue),
        activities: { story: (job: StoryRun) => workOnStory(context, job) },
        maxConcurrentActivityTaskExecutions: jobs,
        shutdownGraceTime: "20 days",
      });
      note(`Taking stories of ${forge.repo}, ${jobs} at a time, in ${own.dir}`);
      await runUntil(stories, AbortSignal.any([draining, limited.signal]));
      if (!draining.aborted)
        note(`At the usage limit. No more stories until ${new Date(resetAt).toLocaleString("sv")}.`);
      await sleepUntil(resetAt, draining, () => false);
      await clearWorktrees(context, connection);
    }
  }

  // The workflows need a worker for as long as a story reports to them.
  await workflows.runUntil(takeStories);
  await Promise.all([shared.connection.close(), client.connection.close()]);
  own.lock.release();
}

function runUntil(worker: Worker, signal: AbortSignal): Promise<unknown> {
  return worker.runUntil(
    new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener("abort", resolve))),
  );
}
