import { isBudgetSpent, spentOnStory } from "../../core/epic/budget.ts";
import { withRunProgress } from "../../core/epic/states.ts";
import type { EpicStatus } from "../../core/epic/status.ts";
import type { EpicEnding } from "../../core/epic/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { sleepUntil } from "../../system/sleep.ts";
import { runIssue } from "../issue/run-issue.ts";
import { EpicProgress } from "./epic-progress.ts";
import type { OpenEpic } from "./open.ts";
import type { EpicOptions } from "./options.ts";
import { type SharedBudget, sharing } from "./shared-budget.ts";
import { type EpicHost, stepEpic } from "./step.ts";
import { StoryPool } from "./story-pool.ts";
import { syncForge } from "./sync-forge.ts";

const INTERRUPTED: EpicEnding = { verdict: "INTERRUPTED", reason: "Interrupted, with the state saved.", hints: [] };

/** The whole of an epic's run on one machine: the core decides on what the forge shows, and this acts. */
export async function driveEpic(
  connection: Connection,
  { issue, reader }: OpenEpic,
  options: EpicOptions,
): Promise<EpicStatus> {
  const { epic: _, jobs = 1, merge = false, onEpicEvent, runStory = runIssue, ...shared } = options;
  const { maxCost, maxTokens, signal = new AbortController().signal } = shared;
  const pool = new StoryPool(connection);
  const progress = new EpicProgress(connection, issue, onEpicEvent);
  let view = await reader.read();
  progress.show(view);

  const spent: Record<IssueKey, number> = {};
  const tokens: Record<IssueKey, number> = {};
  const budget: SharedBudget = {
    report(story, spend) {
      spent[story] = spend.usd;
      tokens[story] = spend.tokens;
    },
    isSpent: () => isBudgetSpent(view, { maxCost, maxTokens, spent, tokens }),
  };
  const host: EpicHost = {
    async sync(run, changed) {
      reader.forget(...changed);
      view = withRunProgress(await syncForge(connection, reader, run), run);
      progress.show(view, undefined, run.turns);
      return view;
    },
    async onDecided(_, actions) {
      if (!actions.some(({ type }) => type === "label-dependents")) await progress.clearWorktrees(view);
    },
    start(_, start) {
      if (signal.aborted) return;
      const { story } = start;
      const onNote = (text: string) => progress.note(text, story);
      const reporting = sharing(budget, story, spentOnStory(view, story));
      pool.start(view, start, { ...shared, ...reporting, env: connection.env, runStory, onNote });
    },
    stop: (story) => pool.stop(story),
    note: (message) => progress.note(message),
  };

  /** Stories go on while the forge is down, for as long as their leases last. */
  function onFailure(error: unknown): EpicEnding | undefined {
    if (!(error instanceof ForgeDown)) throw error;
    if (pool.isIdle) return { verdict: "INCOMPLETE", reason: error.message, hints: [...error.hints] };
    progress.note(error.message);
    return undefined;
  }

  let ending: EpicEnding | undefined;
  try {
    while (!ending && !signal.aborted) {
      // Before the forge is read, so that a story which ends during the read still counts as running.
      const { ended, ...stories } = pool.collect();
      ending = await stepEpic(
        host,
        {
          jobs,
          merge,
          isPastDeadline: Date.now() >= (shared.until ?? Infinity),
          maxCost,
          maxTokens,
          spent: { ...spent },
          tokens: { ...tokens },
          ...stories,
        },
        ended,
      ).catch(onFailure);
      if (!ending) await sleepUntil(Date.now() + connection.timing.poll, signal, () => pool.hasChanges);
    }
  } finally {
    await pool.stopAll();
  }
  return progress.show(view, ending ?? INTERRUPTED, pool.collect().turns);
}
