import {
  ActivityCancellationType,
  CancellationScope,
  getExternalWorkflowHandle,
  isCancellation,
  proxyActivities,
  workflowInfo,
} from "@temporalio/workflow";
import { MAX_CRASHES } from "../../core/run/settings.ts";
import { type Activities, type StoryReport, type StoryRun, storyQueue } from "../protocol.ts";
import { storyEnded } from "./messages.ts";

/** How long a worker may be silent before Temporal takes it for dead. */
export const heartbeatFor = (lease = 30_000): number => Math.min(Math.max(lease, 5000), 120_000);

/** One run of a story. Temporal only finds it another worker: its attempts and its spend come from the forge. */
export async function pawlStory(job: StoryRun): Promise<void> {
  const { story, footing } = job.start;
  const activities = proxyActivities<Activities>({
    taskQueue: storyQueue(workflowInfo().taskQueue),
    startToCloseTimeout: "30 days",
    heartbeatTimeout: heartbeatFor(job.lease),
    retry: { maximumAttempts: MAX_CRASHES, backoffCoefficient: 1 },
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
  const report = await activities.story(job).catch((error): StoryReport => {
    if (isCancellation(error)) return {};
    const reason = `Its worker was lost ${MAX_CRASHES} times in a row.`;
    return { turn: { footing, verdict: "INCOMPLETE", reason, hints: ["See the workers' logs."] } };
  });
  await CancellationScope.nonCancellable(() =>
    getExternalWorkflowHandle(job.parent).signal(storyEnded, job.id, story, report),
  );
}
