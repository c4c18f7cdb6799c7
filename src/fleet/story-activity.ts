import { hostname } from "node:os";
import { Context } from "@temporalio/activity";
import { type Client, WorkflowNotFoundError } from "@temporalio/client";
import { storyIn } from "../core/epic/states.ts";
import type { Turn } from "../core/epic/view.ts";
import { PawlError } from "../core/errors.ts";
import { advanceStory } from "../delivery/epic/advance-story.ts";
import { type Meter, metered, type RunStory } from "../delivery/epic/meter.ts";
import { destroyWorktree, storiesHere, worktreeOf } from "../delivery/epic/worktrees.ts";
import type { Connection } from "../forge/connect.ts";
import type { Entry } from "../ledger/entry.ts";
import { sleepUntil } from "../system/sleep.ts";
import { asActivity } from "./bookkeeping.ts";
import type { StoryRun, TurnReport } from "./protocol.ts";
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
  /** The stories that it has in hand. */
  inHand: Set<number>;
  /** It takes no story before this time. */
  restUntil(epochMs: number): void;
  note(text: string, story?: number): void;
}

/** One turn at a story, by the same code as on one machine. */
export async function workOnStory(context: WorkerContext, job: StoryRun): Promise<TurnReport> {
  const { story } = job.start;
  let writes = 0;
  const connection = await context.connect(() => writes++);
  return asActivity(connection, async () => {
    // Temporal has given up on a turn that is still ending here.
    if (context.inHand.has(story)) return pause({ writes });
    context.inHand.add(story);
    try {
      const report = await turnAt(context, connection, job);
      await clearWorktrees(context, connection, report.turn?.verdict === "COMPLETED" ? story : undefined);
      return { ...report, writes };
    } finally {
      context.inHand.delete(story);
    }
  });
}

async function turnAt(
  context: WorkerContext,
  connection: Connection,
  { parent, view, start, flags }: StoryRun,
): Promise<TurnReport> {
  const { story, footing } = start;
  const limit = new AbortController();
  const signal = AbortSignal.any([limit.signal, context.closing, Context.current().cancellationSignal]);
  const meter = fleetMeter(context.client, parent, signal);
  const { usd } = storyIn(view, story);
  await meter.report(story, usd);

  let note: string | undefined;
  function onEvent(entry: Entry): void {
    if (entry.type !== "wait-started" || entry.data.reason !== "usage-limit") return;
    note = `Handed back by the worker on ${hostname()}, which is at its usage limit until ${new Date(entry.data.until).toISOString()}.`;
    context.restUntil(entry.data.until);
    limit.abort();
  }
  const { jobs: _, merge: __, ...shared } = flags;
  const turn = await advanceStory(connection, view, start, {
    ...{ ...shared, env: connection.env, signal, onEvent, byReply: true },
    runStory: metered(context.runStory, meter, usd),
    onNote: (text) => context.note(text, story),
  }).catch((error): Turn => {
    const hints = error instanceof PawlError ? [...error.hints] : [];
    return { footing, verdict: "WAITING", reason: `On ${hostname()}: ${error.message}`, hints };
  });
  if (!turn) return pause({});
  return signal.aborted && turn.verdict === "INTERRUPTED" ? { note } : { turn };
}

/** The story is started again at once, so whoever holds it gets a moment first. */
async function pause(report: TurnReport): Promise<TurnReport> {
  await sleepUntil(Date.now() + PAUSE_MS, Context.current().cancellationSignal, () => false);
  return report;
}

/** The workflow keeps the sum. While it cannot be asked, nothing more is spent. */
function fleetMeter(client: Client, workflowId: string, signal: AbortSignal): Meter {
  let isSpent = false;
  return {
    isSpent: () => isSpent,
    async report(story, usd) {
      const ask = () => client.workflow.getHandle(workflowId).executeUpdate(cost, { args: [story, usd] });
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
  { inHand, note }: WorkerContext,
  connection: Connection,
  done?: number,
): Promise<void> {
  for (const story of storiesHere(connection).filter((each) => each === done || !inHand.has(each))) {
    try {
      const isSpent = story === done || (await connection.forge.issue(story))?.isOpen === false;
      const worktree = isSpent && worktreeOf(connection, story);
      if (worktree) await destroyWorktree(connection, story, worktree);
    } catch (error) {
      note(`Its worktree stays for now: ${(error as Error).message}`, story);
    }
  }
}
