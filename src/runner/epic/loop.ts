import { decideEpic } from "../../core/epic/decide.ts";
import { named, storiesOf } from "../../core/epic/graph.ts";
import { storyIn } from "../../core/epic/states.ts";
import type { EpicStatus } from "../../core/epic/status.ts";
import type { EpicAction, EpicEnding, EpicRun, EpicView } from "../../core/epic/view.ts";
import { PawlError } from "../../core/errors.ts";
import { takeClaim } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { sleepUntil } from "../../process/sleep.ts";
import { runIssue } from "../issue/run-issue.ts";
import { unblock, walk } from "./blocks.ts";
import { Board } from "./board.ts";
import { Crew } from "./crew.ts";
import { exclusively } from "./exclusively.ts";
import type { OpenEpic } from "./open.ts";
import type { EpicOptions } from "./options.ts";

/** The whole of an epic's run: the core decides on what the forge shows, and this acts. */
export function driveEpic(connection: Connection, opened: OpenEpic, options: EpicOptions): Promise<EpicStatus> {
  return new Loop(connection, opened, options).run();
}

const INTERRUPTED: EpicEnding = { verdict: "INTERRUPTED", reason: "Interrupted, with the state saved.", hints: [] };
/** Reading this many stories again takes one poll interval, which keeps a large epic within the forge's limits. */
const STORIES_PER_POLL = 4;

class Loop {
  private view!: EpicView;
  private state!: EpicRun;
  private readAllAt = Date.now();
  private readonly connection: Connection;
  private readonly opened: OpenEpic;
  private readonly options: EpicOptions;
  private readonly signal: AbortSignal;
  private readonly crew: Crew;
  private readonly board: Board;

  constructor(connection: Connection, opened: OpenEpic, options: EpicOptions) {
    this.connection = connection;
    this.opened = opened;
    this.options = options;
    this.signal = options.signal ?? new AbortController().signal;
    this.crew = new Crew(connection);
    this.board = new Board(connection, opened.issue, options.onEpicEvent);
  }

  async run(): Promise<EpicStatus> {
    await this.decide();
    let ending: EpicEnding | undefined;
    try {
      while (!ending && !this.signal.aborted) ending = await this.step().catch((error) => this.outlast(error));
    } finally {
      await this.crew.dismiss();
    }
    return this.board.show(this.view, ending ?? INTERRUPTED);
  }

  /** Stories go on while the forge is down, for as long as their leases last. */
  private async outlast(error: unknown): Promise<EpicEnding | undefined> {
    if (!(error instanceof ForgeDown)) throw error;
    if (this.state.running.length === 0)
      return { verdict: "INCOMPLETE", reason: error.message, hints: [...error.hints] };
    this.board.note(error.message);
    await this.pause();
    return undefined;
  }

  private async decide(): Promise<EpicAction[]> {
    const { reader } = this.opened;
    const { jobs = 1, merge = false, maxCost } = this.options;
    // Before the read, so that a turn which ends during it still counts as running.
    const { running, ended } = this.crew.collect();
    this.state = { jobs, merge, maxCost, running, turns: { ...this.crew.turns } };
    reader.forget(...ended);
    this.view = this.crew.complete(await reader.read(), running);
    this.board.show(this.view);
    return decideEpic(this.view, this.state);
  }

  private readAll(): void {
    this.opened.reader.forgetAll();
    this.readAllAt = Date.now();
  }

  private async step(): Promise<EpicEnding | undefined> {
    const isDue =
      Date.now() - this.readAllAt >=
      (this.connection.timing.poll * storiesOf(this.view.graph).length) / STORIES_PER_POLL;
    if (isDue) this.readAll();
    let actions = await this.decide();
    if (!isDue && actions.at(-1)?.type === "end") {
      this.readAll();
      actions = await this.decide();
    }
    if (actions.some((action) => this.posts(action))) {
      if (!(await exclusively(this.connection, this.view.epic, () => this.mend()))) await this.pause();
      return undefined;
    }
    if (!actions.some(({ type }) => type === "unblock")) await this.board.clearWorktrees(this.view);
    for (const action of actions) {
      if (action.type === "end") return this.end(action);
      if (action.type !== "wait" || !actions.some(({ type }) => type === "start")) await this.perform(action);
    }
    return undefined;
  }

  private posts({ type }: EpicAction): boolean {
    return type === "walk" || (type === "record" && !this.view.record);
  }

  /** Decides again, since another instance may have done it all before this one had the epic to itself. */
  private async mend(): Promise<void> {
    this.readAll();
    for (const action of await this.decide())
      if (action.type === "stop" || this.posts(action)) await this.perform(action);
  }

  private async perform(action: EpicAction): Promise<void> {
    const { connection, view, crew, board } = this;
    const { forge } = connection;
    const { reader } = this.opened;
    switch (action.type) {
      case "walk":
        return walk({ forge, reader, view }, action, {
          reason: crew.turns[action.ejected]?.reason,
          maxCost: view.record?.maxCost,
        });
      case "unblock":
        reader.forget(action.story);
        return unblock(forge, action.story, action.blocker);
      case "record":
        return reader.write(action.record);
      case "sweep":
        reader.forget(action.story);
        return sweep(connection, action.story);
      case "stop":
        return crew.stop(action.story);
      case "start": {
        const { epic, jobs, merge, onEpicEvent, runStory = runIssue, ...shared } = this.options;
        const onNote = (text: string) => board.note(text, action.story);
        return crew.start(view, action, { ...shared, env: connection.env, runStory, onNote });
      }
      case "wait":
        if (action.elsewhere.length > 0) board.note(`Another instance is working on ${named(action.elsewhere)}.`);
        return this.pause();
    }
  }

  private pause(): Promise<void> {
    return sleepUntil(Date.now() + this.connection.timing.poll, this.signal, () => this.crew.hasNews);
  }

  /** A pull request that was merged into another story's branch has not closed its issue. */
  private async end(action: Extract<EpicAction, { type: "end" }>): Promise<EpicEnding> {
    const { view } = this;
    const open = storiesOf(view.graph).filter((story) => storyIn(view, story).isOpen);
    if (this.opened.issue.isOpen) open.push(view.epic);
    for (const issue of action.closes ? open : []) await this.connection.forge.closeIssue(issue);
    return action;
  }
}

async function sweep(connection: Connection, story: number): Promise<void> {
  try {
    await (await takeClaim(connection, story)).release();
  } catch (error) {
    if (!(error instanceof PawlError && error.kind === "locked")) throw error;
  }
}
