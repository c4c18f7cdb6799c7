import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { endingOf } from "../../core/issue/actions.ts";
import { decideIssue } from "../../core/issue/decide.ts";
import type { IssueEnding } from "../../core/issue/view.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import { openContext } from "./context.ts";
import type { IssueOptions, IssueOutcome } from "./options.ts";
import { type IssueRun, perform } from "./perform.ts";
import { removeIssueState } from "./state-file.ts";

/** Takes an issue to a pull request that has passed: the core decides on what the forge shows, and this acts. */
export async function runIssue(options: IssueOptions): Promise<IssueOutcome> {
  const context = await openContext(options);
  const { planPaths, timing, tracker } = context;
  const view = { now: Date.now(), timing, story: options.story, mustCloseIssue: !tracker.closesOnMerge, moves: 0 };
  const run: IssueRun = { context, options, view };
  // A run of the plan holds the working tree only while it lasts, and the branch must stay put between them too.
  const lock = await acquireLock(lockHolder(planPaths.lock) ? planPaths.lock : join(planPaths.lock, "issue"), {
    plan: planPaths.planPath,
  });
  try {
    const ending = await runLoop(run).catch((error) => endingAfter(error, options));
    if (ending.verdict === "COMPLETED") removeIssueState(planPaths);
    return { ...ending, status: run.status };
  } finally {
    lock.release();
  }
}

async function runLoop(run: IssueRun): Promise<IssueEnding> {
  for (;;) {
    run.view.now = Date.now();
    for (const action of decideIssue(run.view)) {
      if (action.type === "end") return action.ending;
      if ((await perform(run, action)) === "refused") break;
    }
  }
}

function endingAfter(error: unknown, { signal, claim }: IssueOptions): IssueEnding {
  if (signal?.aborted) return endingOf("INTERRUPTED", "Interrupted, with the state saved.");
  const cause = claim.signal.aborted ? claim.signal.reason : error;
  if (cause instanceof ForgeDown) return endingOf("INCOMPLETE", cause.message, ...cause.hints);
  if (!claim.signal.aborted) throw error;
  const reason = cause instanceof PawlError ? cause.message : "The claim is lost.";
  return endingOf("INCOMPLETE", reason, "Nothing more was pushed. The same command goes on from what the forge has.");
}
