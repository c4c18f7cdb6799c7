import { hostname } from "node:os";
import { Context } from "@temporalio/activity";
import { type Client, WorkflowNotFoundError } from "@temporalio/client";
import { spentOnStory } from "../core/epic/budget.ts";
import type { StoryResult } from "../core/epic/view.ts";
import { PawlError } from "../core/errors.ts";
import type { IssueKey } from "../core/issue-key.ts";
import { advanceStory } from "../delivery/epic/advance-story.ts";
import type { RunStory } from "../delivery/epic/options.ts";
import { type SharedBudget, sharing } from "../delivery/epic/shared-budget.ts";
import { removeStoryWorktree, storiesHere, worktreeOf } from "../delivery/epic/worktrees.ts";
import type { Connection } from "../forge/connect.ts";
import type { Entry } from "../ledger/entry.ts";
import { sleepUntil } from "../system/sleep.ts";
import { asActivity } from "./forge-activities.ts";
import type { StoryReport, StoryRun } from "./protocol.ts";
import { untilAborted } from "./server.ts";
import { cost } from "./workflow/messages.ts";

const PAUSE_MS = 2000;

/** What a worker lends to a story. */
export interface WorkerContext {
  client: Client;
  connect(onWrite: () => void): Promise<Connection>;
  runStory: RunStory;
  /** Aborted when the worker must give up its stories at once. */
  closing: AbortSignal;
  /** The stories that it is working on. */
  active: Set<IssueKey>;
  /** It takes no story before this time. */
  pauseUntil(epochMs: number): void;
  note(text: string, story?: IssueKey): void;
}

/** One run of a story, by the same code as on one machine. */
export async function workOnStory(context: WorkerContext, job: StoryRun): Promise<StoryReport> {
  const { story } = job.start;
  let writes = 0;
  const connection = await context.connect(() => writes++);
  return asActivity(connection, async () => {
    // Temporal has given up on a run of it that is still ending here.
    if (context.active.has(story)) return pause({ writes });
    context.active.add(story);
    try {
      const report = await runStory(context, connection, job);
      await clearWorktrees(context, connection, report.turn?.verdict === "COMPLETED" ? story : undefined);
      return { ...report, writes };
    } finally {
      context.active.delete(story);
    }
  });
}

async function runStory(
  context: WorkerContext,
  connection: Connection,
  { parent, view, start, flags }: StoryRun,
): Promise<StoryReport> {
  const { story, footing } = start;
  const limit = new AbortController();
  const signal = AbortSignal.any([limit.signal, context.closing, Context.current().cancellationSignal]);
  const budget = workflowBudget(context.client, parent, signal);
  const spent = spentOnStory(view, story);
  await budget.report(story, spent);

  let note: string | undefined;
  function onEvent(entry: Entry): void {
    if (entry.type !== "wait-started" || entry.data.reason !== "usage-limit") return;
    note = `Handed back by the worker on ${hostname()}, which is at its usage limit until ${new Date(entry.data.until).toISOString()}.`;
    context.pauseUntil(entry.data.until);
    limit.abort();
  }
  const { jobs: _, merge: __, ...shared } = flags;
  const result = await advanceStory(connection, view, start, {
    ...{ ...shared, env: connection.env, signal, onEvent, byReply: true },
    ...sharing(budget, story, spent),
    runStory: context.runStory,
    onNote: (text) => context.note(text, story),
  }).catch((error): StoryResult => {
    const hints = error instanceof PawlError ? [...error.hints] : [];
    return { footing, verdict: "WAITING", reason: `On ${hostname()}: ${error.message}`, hints };
  });
  if (!result) return pause({});
  return signal.aborted && result.verdict === "INTERRUPTED" ? { note } : { turn: result };
}

/** The story is started again at once, so whoever holds it gets a moment first. */
async function pause(report: StoryReport): Promise<StoryReport> {
  await sleepUntil(Date.now() + PAUSE_MS, Context.current().cancellationSignal, () => false);
  return report;
}

/** The workflow keeps the sum. While it cannot be asked, nothing more is spent. */
function workflowBudget(client: Client, workflowId: string, signal: AbortSignal): SharedBudget {
  let isSpent = false;
  return {
    isSpent: () => isSpent,
    async report(story, { usd, tokens }) {
      const ask = () => client.workflow.getHandle(workflowId).executeUpdate(cost, { args: [story, usd, tokens] });
      while (!signal.aborted) {
        const answer = await untilAborted(client, signal, ask).catch(
          (error) => error instanceof WorkflowNotFoundError || undefined,
        );
        if (answer !== undefined) {
          isSpent = answer;
          return;
        }
        await sleepUntil(Date.now() + PAUSE_MS, signal, () => false);
      }
    },
  };
}

/** Removes the worktree of a story that is `done`, and of any that another worker has finished since. */
export async function clearWorktrees(
  { active, note }: WorkerContext,
  connection: Connection,
  done?: IssueKey,
): Promise<void> {
  for (const story of storiesHere(connection).filter((each) => each === done || !active.has(each))) {
    try {
      const isObsolete = story === done || (await connection.tracker.issue(story))?.isOpen === false;
      const worktree = isObsolete && worktreeOf(connection, story);
      if (worktree) await removeStoryWorktree(connection, story, worktree);
    } catch (error) {
      note(`Its worktree stays for now: ${(error as Error).message}`, story);
    }
  }
}
