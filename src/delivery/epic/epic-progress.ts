import { storiesOf } from "../../core/epic/graph.ts";
import { describeEpic, type EpicStatus } from "../../core/epic/status.ts";
import type { EpicEnding, EpicRun, EpicView } from "../../core/epic/view.ts";
import { isWorktreeObsolete } from "../../core/epic/worktrees.ts";
import type { Issue } from "../../core/forge.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { cacheStatus } from "./cache.ts";
import type { EpicEvent } from "./options.ts";
import { statusChanges } from "./status-changes.ts";
import { removeStoryWorktree, worktreeOf } from "./worktrees.ts";

/** Keeps what is local in line with the forge: the worktrees, the cache, and what the user has been told. */
export class EpicProgress {
  private last?: EpicStatus;
  private lastNote = "";
  private readonly connection: Connection;
  private readonly issue: Issue;
  private readonly emit: (event: EpicEvent) => void;

  constructor(connection: Connection, issue: Issue, emit: (event: EpicEvent) => void = () => {}) {
    this.connection = connection;
    this.issue = issue;
    this.emit = emit;
  }

  /** What is said at each poll is said once. */
  note(message: string, issue?: IssueKey): void {
    if (this.lastNote !== `${issue} ${message}`) this.emit({ type: "epic-note", issue, message });
    this.lastNote = `${issue} ${message}`;
  }

  show(view: EpicView, ending?: EpicEnding, turns?: EpicRun["turns"]): EpicStatus {
    const roots = storiesOf(view.graph).map((story) => [story, worktreeOf(this.connection, story)?.root]);
    const status = describeEpic(view, { ...this.issue, worktrees: Object.fromEntries(roots) }, ending, turns);
    cacheStatus(this.connection.repository, status);
    for (const event of statusChanges(status, this.last)) this.emit(event);
    this.last = status;
    return status;
  }

  async clearWorktrees(view: EpicView): Promise<void> {
    for (const story of storiesOf(view.graph).filter((each) => isWorktreeObsolete(view, each))) {
      const worktree = worktreeOf(this.connection, story);
      const ref = worktree && (await removeStoryWorktree(this.connection, story, worktree));
      if (ref) this.note(`Removed its worktree. What that held is on ${ref}.`, story);
    }
  }
}
