import { storiesOf } from "../../core/epic/graph.ts";
import { storyIn } from "../../core/epic/states.ts";
import type { EpicRun, EpicView, Start, Turn } from "../../core/epic/view.ts";
import type { Connection } from "../../forge/connect.ts";
import { sleepUntil } from "../../system/sleep.ts";
import { advanceStory, type TurnOptions } from "./advance-story.ts";
import { type Meter, metered } from "./meter.ts";

/** The turns that run in this process, and what they spend. */
export class StoryPool implements Meter {
  private readonly turns: Record<number, Turn> = {};
  /** The stories whose turns have ended since the last `collect`. */
  private ended: number[] = [];
  private readonly failures: unknown[] = [];
  private readonly active = new Map<number, { stop: AbortController; done: Promise<void> }>();
  private readonly spent: Record<number, number> = {};
  private maxCost = Number.POSITIVE_INFINITY;
  private readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  get hasNews(): boolean {
    return this.ended.length > 0;
  }

  get isIdle(): boolean {
    return this.active.size === 0;
  }

  /** Throws what a turn could not deal with. */
  collect(): Pick<EpicRun, "running" | "turns" | "spent"> & { ended: number[] } {
    if (this.failures.length > 0) throw this.failures[0];
    const { active, turns, spent, ended } = this;
    return { running: [...active.keys()], turns: { ...turns }, spent: { ...spent }, ended: ended.splice(0) };
  }

  /** Takes in the limit, and what other instances have spent. */
  learn(view: EpicView): void {
    this.maxCost = view.record?.maxCost ?? this.maxCost;
    for (const story of storiesOf(view.graph)) this.report(story, storyIn(view, story).usd);
  }

  report(story: number, usd: number): void {
    this.spent[story] = Math.max(usd, this.spent[story] ?? 0);
  }

  isSpent(): boolean {
    return Object.values(this.spent).reduce((sum, usd) => sum + usd, 0) >= this.maxCost;
  }

  start(view: EpicView, start: Start, options: TurnOptions): void {
    const { story } = start;
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    const runStory = metered(options.runStory, this, storyIn(view, story).usd);
    const done = advanceStory(this.connection, view, start, { ...options, signal, runStory })
      .then(async (turn) => {
        if (!turn) await sleepUntil(Date.now() + Math.min(this.connection.timing.poll, 2000), signal, () => false);
        else if (turn.verdict === "BLOCKED" || !stop.signal.aborted) this.turns[story] = turn;
      })
      .catch((error) => void this.failures.push(error))
      .finally(() => {
        this.active.delete(story);
        this.ended.push(story);
      });
    this.active.set(story, { stop, done });
  }

  stop(story: number): void {
    this.active.get(story)?.stop.abort();
  }

  async dismiss(): Promise<void> {
    for (const story of this.active.keys()) this.stop(story);
    await Promise.all([...this.active.values()].map(({ done }) => done));
  }
}
