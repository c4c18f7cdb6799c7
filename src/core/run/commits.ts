import type { LeftOut } from "../caveats.ts";
import { type CommitStyle, commitSubjects } from "../commit-subject.ts";
import { isDisposable, isSourceName } from "../file-kinds.ts";
import { withoutByproducts } from "./byproducts.ts";
import { taskOf } from "./schedule.ts";
import type { State } from "./state.ts";

/** The longest line that commitlint and gitlint both allow. */
const BODY_WIDTH = 80;

/**
 * What to commit, of the paths that have changed since the last commit and those that it left out.
 * One that held the user's own work is withheld.
 */
export function pathsToCommit(
  { files }: State,
  changed: string[],
): { paths: string[]; withheld: string[]; leftOut: LeftOut[] } {
  const [theirs, unchecked] = [new Set(files.userPaths), new Set(files.unchecked)];
  const work = withoutByproducts(files.byproducts, [
    ...new Set([...changed, ...files.leftOut.map(({ path }) => path)]),
  ]);
  const ours = work.filter((path) => !theirs.has(path));
  return {
    paths: ours.filter((path) => !unchecked.has(path)),
    withheld: work.filter((path) => theirs.has(path)),
    leftOut: ours
      .filter((path) => unchecked.has(path))
      .map((path) => ({ path, why: "it changed while the checks ran" })),
  };
}

/** Files that are no task's work, and that the checks may have needed. A fresh clone has none of them. */
export function checkedButUncommitted({ files, plan }: State): string[] {
  const paths = files.commits.length > 0 ? [...files.userPaths, ...files.byproducts.filter(isSourceName)] : [];
  return paths.filter((path) => path !== plan.path && !files.withheld.has(path) && !isDisposable(path));
}

/** The messages to offer in turn, until the repository's hook accepts one. */
export function commitMessages(
  state: State,
  ids: string[],
  style: CommitStyle,
  issue?: string,
): { subject: string; body: string }[] {
  const tasks = ids.map((id) => taskOf(state, id));
  const [first] = tasks;
  const phase = state.plan.phases.find(({ id }) => id === first?.phase)?.title;
  const byPhase = state.run.settings.commit === "phase" && !first?.repair;
  const own = first && `${first.title}${tasks.length > 1 && !first.repair ? `, and ${tasks.length - 1} more` : ""}`;
  const title = (byPhase && phase) || own || `Finish ${state.plan.title || state.plan.path}`;
  const id = [...new Set([ids[0], ids.at(-1)])].join("-");
  const body = tasks.map(({ id, title, evidence }) => wrapped(`- ${id} ${title} (${evidence})`)).join("\n");
  return commitSubjects({ title, id, phase, issue, isRepair: Boolean(first?.repair) }, style).map((subject) => ({
    subject,
    body,
  }));
}

function wrapped(line: string): string {
  const width = BODY_WIDTH - 2;
  return line.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, "gu"))?.join("\n  ") ?? line;
}
