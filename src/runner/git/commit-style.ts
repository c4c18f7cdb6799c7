import type { CommitStyle } from "../../core/commit-subject.ts";
import type { Git } from "../../workspace/git.ts";

const PEOPLES_SUBJECTS = [
  "log",
  "-20",
  "--no-merges",
  "--no-show-signature",
  "--format=%s",
  "--invert-grep",
  "--grep=^Pawl-Intent: ",
];

/** A repository with no commit has no history, and with a template it is not needed. */
export async function readCommitStyle(git: Git, template: string | undefined): Promise<CommitStyle> {
  const history = template ? "" : (await git.attempt(PEOPLES_SUBJECTS)).stdout.toString();
  return { template, history: history.split("\n").filter(Boolean) };
}
