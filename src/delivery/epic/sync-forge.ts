import { decideEpic } from "../../core/epic/decide.ts";
import { storiesOf } from "../../core/epic/graph.ts";
import { storyIn, withRunProgress } from "../../core/epic/states.ts";
import type { EpicAction, EpicRun, EpicView } from "../../core/epic/view.ts";
import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { takeClaim } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { labelDependents, unblock } from "./blocks.ts";
import { withEpicClaim } from "./epic-claim.ts";
import type { EpicReader } from "./reader.ts";

/** Reading this many stories again takes one poll interval, which keeps a large epic within the forge's limits. */
const STORIES_PER_POLL = 4;

/**
 * Reads the epic, and does all that the core asks of the forge: labels, markers, stale claims and closing.
 * What the core then decides from the view is for the caller: to start stories, to stop them, to wait or to end.
 */
export async function syncForge(connection: Connection, reader: EpicReader, run: EpicRun): Promise<EpicView> {
  const { forge, tracker, timing } = connection;
  const decide = async () => {
    const view = await reader.read();
    const known = withRunProgress(view, run);
    return { view, known, actions: decideEpic(known, run) };
  };

  async function perform(view: EpicView, action: EpicAction): Promise<void> {
    if (action.type === "label-dependents") {
      await labelDependents({ forge, tracker, reader, view }, action, run.turns[action.ejected]?.reason);
    } else if (action.type === "record") await reader.write(action.record);
    else if (action.type === "end" && action.closes) await close(connection, view);
    else if (action.type === "unblock" || action.type === "clear-claim") {
      reader.forget(action.story);
      await (action.type === "clear-claim"
        ? clearClaim(connection, action.story)
        : unblock(tracker, action.story, action.blocker));
    }
  }

  /** Decides again, since another instance may have done it all before this one had the epic to itself. */
  async function post(): Promise<void> {
    reader.forgetAll();
    const { known, actions } = await decide();
    for (const action of actions) if (postsComments(known, action)) await perform(known, action);
  }

  let isFresh = reader.age >= (timing.poll * storiesOf(reader.graph).length) / STORIES_PER_POLL;
  if (isFresh) reader.forgetAll();
  for (;;) {
    const { view, known, actions } = await decide();
    if (!isFresh && actions.at(-1)?.type === "end") {
      reader.forgetAll();
      isFresh = true;
    } else if (actions.some((action) => postsComments(view, action))) {
      if (!(await withEpicClaim(connection, view.epic, post))) return view;
    } else {
      for (const action of actions) await perform(known, action);
      if (!actions.some(({ type }) => type === "unblock")) return view;
    }
  }
}

/** Two instances that post the same comment at once would both find none there. */
const postsComments = ({ record }: EpicView, { type }: EpicAction) =>
  type === "label-dependents" || (type === "record" && !record);

/** A pull request that was merged into another story's branch has not closed its issue. */
async function close({ tracker }: Connection, view: EpicView): Promise<void> {
  for (const story of storiesOf(view.graph)) if (storyIn(view, story).isOpen) await tracker.closeIssue(story);
  if ((await tracker.issue(view.epic))?.isOpen) await tracker.closeIssue(view.epic);
}

async function clearClaim(connection: Connection, story: IssueKey): Promise<void> {
  try {
    await (await takeClaim(connection, story)).release();
  } catch (error) {
    if (!(error instanceof PawlError && error.kind === "locked")) throw error;
  }
}
