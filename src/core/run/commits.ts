import { type CommitStyle, commitSubjects } from "../commit-subject.ts";
import { withoutByproducts } from "./byproducts.ts";
import { taskOf } from "./schedule.ts";
import type { State } from "./state.ts";

/** The longest line that commitlint and gitlint both allow. */
const BODY_WIDTH = 80;

/** What to commit, of the paths that have changed since the last commit. One that held the user's own work is withheld. */
export function pathsToCommit({ files }: State, changed: string[]): { paths: string[]; withheld: string[] } {
  const theirs = new Set(files.userPaths);
  const work = withoutByproducts(files.byproducts, changed);
  return { paths: work.filter((path) => !theirs.has(path)), withheld: work.filter((path) => theirs.has(path)) };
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
