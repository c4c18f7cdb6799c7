import { decideEpic } from "../../core/epic/decide.ts";
import { named } from "../../core/epic/graph.ts";
import { asKnown } from "../../core/epic/states.ts";
import type { EpicStatus } from "../../core/epic/status.ts";
import type { EpicEnding } from "../../core/epic/view.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { sleepUntil } from "../../system/sleep.ts";
import { runIssue } from "../issue/run-issue.ts";
import { EpicProgress } from "./epic-progress.ts";
import type { OpenEpic } from "./open.ts";
import type { EpicOptions } from "./options.ts";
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
  const { maxCost, signal = new AbortController().signal } = shared;
  const crew = new StoryPool(connection);
  const board = new EpicProgress(connection, issue, onEpicEvent);
  let view = await reader.read();
  board.show(view);

  async function step(): Promise<EpicEnding | undefined> {
    // Before the read, so that a turn which ends during it still counts as running.
    const { ended, ...turns } = crew.collect();
    const run = { jobs, merge, maxCost, ...turns };
    reader.forget(...ended);
    view = asKnown(await syncForge(connection, reader, run), run);
    crew.learn(view);
    board.show(view, undefined, run.turns);
    const actions = decideEpic(view, run);
    if (!actions.some(({ type }) => type === "walk")) await board.clearWorktrees(view);
    for (const action of actions) {
      if (action.type === "end") return action;
      if (action.type === "stop") crew.stop(action.story);
      else if (action.type === "start" && !signal.aborted) {
        const onNote = (text: string) => board.note(text, action.story);
        crew.start(view, action, { ...shared, env: connection.env, runStory, onNote });
      } else if (action.type === "wait" && action.elsewhere.length > 0) {
        board.note(`Another instance is working on ${named(action.elsewhere)}.`);
      }
    }
    return undefined;
  }

  /** Stories go on while the forge is down, for as long as their leases last. */
  function outlast(error: unknown): EpicEnding | undefined {
    if (!(error instanceof ForgeDown)) throw error;
    if (crew.isIdle) return { verdict: "INCOMPLETE", reason: error.message, hints: [...error.hints] };
    board.note(error.message);
    return undefined;
  }

  let ending: EpicEnding | undefined;
  try {
    while (!ending && !signal.aborted) {
      ending = await step().catch(outlast);
      if (!ending) await sleepUntil(Date.now() + connection.timing.poll, signal, () => crew.hasNews);
    }
  } finally {
    await crew.dismiss();
  }
  return board.show(view, ending ?? INTERRUPTED, crew.collect().turns);
}
