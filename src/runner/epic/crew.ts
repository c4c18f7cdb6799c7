import type { EpicView, Turn } from "../../core/epic/view.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Entry } from "../../ledger/entry.ts";
import { sleepUntil } from "../../process/sleep.ts";
import type { IssueOptions, IssueOutcome } from "../issue/options.ts";
import { type Start, type TurnOptions, takeTurn } from "./turn.ts";

const CALLS: string[] = ["call-started", "jobs-started"];

/** The turns that run in this process, and what they spend. */
export class Crew {
  readonly turns: Record<number, Turn> = {};
  /** The stories whose turns have ended since the last `collect`. */
  private ended: number[] = [];
  private readonly failures: unknown[] = [];
  private readonly active = new Map<number, { stop: AbortController; done: Promise<void> }>();
  /** By story. It runs ahead of the forge, which learns of a cost only at the next push. */
  private readonly spent = new Map<number, number>();
  private maxCost = Number.POSITIVE_INFINITY;
  private readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  get hasNews(): boolean {
    return this.ended.length > 0;
  }

  /** Throws what a turn could not deal with. */
  collect(): { running: number[]; ended: number[] } {
    if (this.failures.length > 0) throw this.failures[0];
    return { running: [...this.active.keys()], ended: this.ended.splice(0) };
  }

  /** The view with what only this process knows yet. The crew learns from it what others have spent. */
  complete(view: EpicView, running: number[]): EpicView {
    this.maxCost = view.record?.maxCost ?? this.maxCost;
    const stories = Object.entries(view.stories).map(([number, story]) => {
      const claim = running.includes(Number(number)) ? { state: "live", isThisClone: true } : story.claim;
      return [number, { ...story, claim, usd: this.raise(Number(number), story.usd) }];
    });
    return { ...view, stories: Object.fromEntries(stories) };
  }

  start(view: EpicView, start: Start, options: TurnOptions): void {
    const { story } = start;
    const stop = new AbortController();
    const halt = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    const runStory = (each: IssueOptions) => this.metered(each, options.runStory);
    // A limit must be above zero. With nothing left, the first call is cut off anyway.
    const maxCost = start.maxCost === 0 ? Number.MIN_VALUE : start.maxCost;
    const done = takeTurn(this.connection, view, start, { ...options, signal: halt, maxCost, runStory })
      .then(async (turn) => {
        if (!turn) await sleepUntil(Date.now() + Math.min(this.connection.timing.poll, 2000), halt, () => false);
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

  /** Stories side by side share one limit. Once it is reached each finishes the call it is in, and starts no other. */
  private async metered(options: IssueOptions, run: TurnOptions["runStory"]): Promise<IssueOutcome> {
    const { issue } = options;
    const brake = new AbortController();
    const isSpent = () => [...this.spent.values()].reduce((sum, usd) => sum + usd, 0) >= this.maxCost;
    let usd = this.spent.get(issue) ?? 0;
    const onEvent = (entry: Entry) => {
      usd += ("usage" in entry.data && entry.data.usage?.usd) || 0;
      this.raise(issue, usd);
      if (CALLS.includes(entry.type) && isSpent()) brake.abort();
      options.onEvent?.(entry);
    };
    const signal = AbortSignal.any([brake.signal, ...(options.signal ? [options.signal] : [])]);
    const outcome = await run({ ...options, onEvent, signal });
    this.raise(issue, outcome.status?.usage.usd ?? 0);
    // The story's own words would speak of its plan's limit. The epic's verdict names the real one.
    return outcome.verdict === "INCOMPLETE" && isSpent() ? { ...outcome, verdict: "INTERRUPTED" } : outcome;
  }

  private raise(story: number, usd: number): number {
    const most = Math.max(usd, this.spent.get(story) ?? 0);
    this.spent.set(story, most);
    return most;
  }
}
