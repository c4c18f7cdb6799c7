import type { CommitStyle } from "../../core/commit-subject.ts";
import type { Git } from "../../workspace/git.ts";
import { gitOf } from "../../workspace/repository.ts";
import type { RunContext } from "../context.ts";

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

const styles = new WeakMap<RunContext["state"], CommitStyle>();

/** Read once a run, because git must walk past all of pawl's own commits to find a person's. */
export async function commitStyleOf({ state, repository, env, settings }: RunContext): Promise<CommitStyle> {
  const style = styles.get(state) ?? (await readCommitStyle(gitOf(repository, env), settings.commitMessage));
  styles.set(state, style);
  return style;
}
