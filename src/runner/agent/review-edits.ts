import type { Tree } from "../../core/changes.ts";
import type { Answer } from "../../core/run/events.ts";
import { editsIn } from "../../core/run/follow-up.ts";
import type { RunContext } from "../context.ts";

/** The tree that a gate's review starts from. In the full lifecycle, a person's edits are reviewed too. */
export async function reviewBase({ state, workspace }: RunContext): Promise<Tree> {
  const { since, reviewed } = state.files;
  return state.lifecycle && reviewed && (await workspace.has(reviewed)) ? reviewed : since.review;
}

/** The answer of a review that follows a repair is judged by where the new edits are. */
export async function withEdits(context: RunContext, answer: Answer): Promise<Answer> {
  const { state, workspace } = context;
  if (answer.end !== "reviewed" || state.gate.blockers.length === 0) return answer;
  return { ...answer, edits: editsIn(await workspace.changes(await reviewBase(context), state.files.tree)) };
}
