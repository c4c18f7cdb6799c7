import type { EpicRun, EpicView, Start, StoryResult } from "../../core/epic/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { sleepUntil } from "../../system/sleep.ts";
import { type AdvanceOptions, advanceStory } from "./advance-story.ts";

/** The stories that run in this process. */
export class StoryPool {
  private readonly results: Record<IssueKey, StoryResult> = {};
  /** The stories that have ended since the last `collect`. */
  private ended: IssueKey[] = [];
  private readonly failures: unknown[] = [];
  private readonly active = new Map<IssueKey, { stop: AbortController; done: Promise<void> }>();
  private readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  get hasChanges(): boolean {
    return this.ended.length > 0;
  }

  get isIdle(): boolean {
    return this.active.size === 0;
  }

  /** Throws what a story could not deal with. */
  collect(): Pick<EpicRun, "running" | "turns"> & { ended: IssueKey[] } {
    if (this.failures.length > 0) throw this.failures[0];
    const { active, results, ended } = this;
    return { running: [...active.keys()], turns: { ...results }, ended: ended.splice(0) };
  }

  start(view: EpicView, start: Start, options: AdvanceOptions): void {
    const { story } = start;
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    const done = advanceStory(this.connection, view, start, { ...options, signal })
      .then(async (result) => {
        if (!result) await sleepUntil(Date.now() + Math.min(this.connection.timing.poll, 2000), signal, () => false);
        else if (result.verdict === "BLOCKED" || !stop.signal.aborted) this.results[story] = result;
      })
      .catch((error) => void this.failures.push(error))
      .finally(() => {
        this.active.delete(story);
        this.ended.push(story);
      });
    this.active.set(story, { stop, done });
  }

  stop(story: IssueKey): void {
    this.active.get(story)?.stop.abort();
  }

  async stopAll(): Promise<void> {
    for (const story of this.active.keys()) this.stop(story);
    await Promise.all([...this.active.values()].map(({ done }) => done));
  }
}
