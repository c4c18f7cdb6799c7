import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { endingOf } from "../../core/issue/actions.ts";
import { decideIssue } from "../../core/issue/decide.ts";
import type { IssueEnding, IssueView } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { lockAndPutBackSwapped } from "../../runner/resume/swap-journal.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import type { DeliveryContext } from "./context.ts";
import { type DeliveryRun, perform } from "./perform.ts";
import type { Subject } from "./subject.ts";

export interface Outcome extends IssueEnding {
  /** Missing when no plan had to run. */
  status?: Status;
}

/** Takes a subject to a pull request that has passed: the core decides on what the forge shows, and this acts. */
export async function deliver(
  context: DeliveryContext,
  read: () => Promise<Subject>,
  terms: Omit<IssueView, "now" | "timing" | "moves"> = {},
): Promise<Outcome> {
  const { planPaths, timing } = context;
  const run: DeliveryRun = { context, read, view: { ...terms, now: Date.now(), timing, moves: 0 } };
  // A run of the plan holds the working tree only while it lasts, and the branch must stay put between them too.
  const lock = await acquireLock(lockHolder(planPaths.lock) ? planPaths.lock : join(planPaths.lock, "issue"), {
    plan: planPaths.planPath,
  });
  try {
    const recovered = await lockAndPutBackSwapped(planPaths, withoutForgeToken(context.env));
    if (recovered) context.note(recovered);
    return { ...(await runLoop(run).catch((error) => endingAfter(error, context))), status: run.status };
  } finally {
    lock.release();
  }
}

async function runLoop(run: DeliveryRun): Promise<IssueEnding> {
  for (;;) {
    run.view.now = Date.now();
    for (const action of decideIssue(run.view)) {
      if (action.type === "end") return action.ending;
      if ((await perform(run, action)) === "refused") break;
    }
  }
}

function endingAfter(error: unknown, { interrupt, claim }: DeliveryContext): IssueEnding {
  if (interrupt?.aborted) return endingOf("INTERRUPTED", "Interrupted, with the state saved.");
  const cause = claim.signal.aborted ? claim.signal.reason : error;
  if (cause instanceof ForgeDown) return endingOf("INCOMPLETE", cause.message, ...cause.hints);
  if (!claim.signal.aborted) throw error;
  const reason = cause instanceof PawlError ? cause.message : "The claim is lost.";
  return endingOf("INCOMPLETE", reason, "Nothing more was pushed. The same command goes on from what the forge has.");
}
