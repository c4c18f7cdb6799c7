import { withoutByproducts } from "./byproducts.ts";
import { taskOf } from "./schedule.ts";
import type { State } from "./state.ts";

const SUBJECT_WIDTH = 72;

/** What to commit, of the paths that have changed since the last commit. One that held the user's own work is withheld. */
export function pathsToCommit({ files }: State, changed: string[]): { paths: string[]; withheld: string[] } {
  const theirs = new Set(files.userPaths);
  const work = withoutByproducts(files.byproducts, changed);
  return { paths: work.filter((path) => !theirs.has(path)), withheld: work.filter((path) => theirs.has(path)) };
}

export function commitMessage(state: State, ids: string[]): { subject: string; body: string } {
  const tasks = ids.map((id) => taskOf(state, id));
  const [first] = tasks;
  const byPhase = state.run.settings.commit === "phase" && !first?.repair;
  const phase = byPhase ? state.plan.phases.find(({ id }) => id === first?.phase) : undefined;
  const title = first && `${first.title}${tasks.length > 1 && !first.repair ? `, and ${tasks.length - 1} more` : ""}`;
  const subject = [...(phase?.title ?? title ?? `Finish ${state.plan.title || state.plan.path}`)];
  return {
    subject: subject.length > SUBJECT_WIDTH ? `${subject.slice(0, SUBJECT_WIDTH - 1).join("")}…` : subject.join(""),
    body: tasks.map(({ id, title, evidence }) => `- ${id} ${title} (${evidence})`).join("\n"),
  };
}
