import type { Ending } from "../../core/run/events.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import type { Mask } from "../../system/secrets.ts";
import { sleepUntil } from "../../system/sleep.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import type { Git } from "../../workspace/git.ts";
import type { Fence } from "./options.ts";

/** All that the work on one issue acts through. */
export interface Story extends Pick<Connection, "forge" | "remote" | "timing"> {
  readonly number: number;
  readonly claim: Fence;
  readonly planPaths: PlanPaths;
  /** For this working tree. */
  readonly git: Git;
  readonly env: Environment;
  readonly mask: Mask;
  /** Aborted by the caller, or by the loss of the claim. */
  readonly signal: AbortSignal;
  note(text: string): void;
}

/** How the work on an issue ends, when no plan's verdict says it. */
export interface Stop {
  verdict: Ending;
  reason: string;
  hints: string[];
}

export const stop = (verdict: Ending, reason: string, ...hints: string[]): Stop => ({ verdict, reason, hints });

export const slugFor = (issue: number): string => `issue-${issue}`;

export const planPathFor = (issue: number): string => `.claude/plans/${slugFor(issue)}/plan.md`;

export async function pause({ signal }: Story, ms: number): Promise<void> {
  await sleepUntil(Date.now() + ms, signal, () => false);
  signal.throwIfAborted();
}

/** Repeats a step that the forge is down for, for as long as a lease lasts. */
export async function retryWhileForgeDown<Value>(story: Story, step: () => Promise<Value>): Promise<Value> {
  for (let until: number | undefined; ; await pause(story, story.timing.poll)) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof ForgeDown) || Date.now() > (until ?? Number.POSITIVE_INFINITY)) throw error;
      if (!until) story.note(`${error.message} Waiting for it.`);
      until ??= Date.now() + story.timing.lease;
    }
  }
}
