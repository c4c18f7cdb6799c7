import { hasOpenIntent } from "../../core/run/apply.ts";
import type { State } from "../../core/run/state.ts";
import { splitFields, within } from "../../workspace/paths.ts";
import { commitAt } from "../../workspace/repository.ts";
import { runAsUser } from "../pull/branch.ts";
import { dirtyPaths, userPathsHere } from "../pull/uncommitted.ts";
import type { IssueContext } from "./issue-context.ts";

/** Takes what a run that was overtaken left half done out of the tree, and leaves the user's uncommitted work as it was. */
export async function clearLeftovers(context: IssueContext, state: State): Promise<void> {
  const { files, active } = state;
  const { git, planPaths, note } = context;
  if (userPathsHere(context).length === 0) return;
  const names = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", files.since.commit, files.tree];
  const changed = new Set(splitFields(await git.bytes(names)));
  // A step that was open at a crash may have changed any file since the last snapshot.
  const isWorked = (path: string) => hasOpenIntent(state) || changed.has(path);
  const [isRecord, isUsers, isOwn] = [within([planPaths.folderPath]), within(files.userPaths), within(files.own)];
  const dirty = new Set(await dirtyPaths(git));

  const spared = [...dirty].filter((path) => !isRecord(path) && (isUsers(path) || isOwn(path) || !isWorked(path)));
  if (spared.length < dirty.size) {
    const paths = [".", ...spared.map((path) => `:(exclude,literal)${path}`)];
    const message = `pawl: unfinished work on issue ${context.key}`;
    await runAsUser(context, ["stash", "push", "--include-untracked", "-m", message, "--", ...paths], "Clean the tree");
    note(`Unfinished work of the earlier run is in \`git stash\`, as "${message}".`);
  }

  const discarded = files.userPaths.filter((path) => !dirty.has(path) && !isOwn(path) && isWorked(path));
  if (!active?.base || discarded.length === 0 || (await commitAt(git, "HEAD")) !== files.position?.head) return;
  await git.text(["restore", "--source", active.base, "--", ...discarded.map((path) => `:(literal)${path}`)]);
  note(`Your uncommitted work in ${discarded.join(", ")}, which that run had discarded, is back.`);
}
