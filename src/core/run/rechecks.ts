import type { Tree } from "../changes.ts";
import { verifyName } from "../checks.ts";
import { fileNameOf, isLogName } from "../file-kinds.ts";
import type { Event } from "./events.ts";
import type { State, Task } from "./state.ts";
import type { RedCheck } from "./task-state.ts";

// When files change after a task is blocked, it gets fresh attempts only if the change touches its files or alters
// its error. Otherwise a log that keeps growing would buy three calls at every run.

/**
 * Whether one of `paths` is the task's: named in its text or in why it is blocked, or changed by its `work`.
 * A file that others write too may be in that work by chance.
 */
export function concernsTask(
  { files }: State,
  task: Task,
  facts: { paths: string[]; work: string[]; body: string },
): boolean {
  const texts = [task.title, facts.body, task.block?.reason, task.repair?.complaint].join("\n");
  const words = new Set(texts.match(/[\w.-]*\w/g));
  const [work, shared] = [new Set(facts.work), new Set([...files.userPaths, ...files.byproducts, ...files.unchecked])];
  const isNamed = (path: string) => /[./]/.test(path) && words.has(fileNameOf(path));
  return facts.paths.some((path) => !isLogName(path) && (isNamed(path) || (work.has(path) && !shared.has(path))));
}

export function redChecksOf({ id, before, repair, base, failures, failedOn }: Task): RedCheck[] {
  const { check, diagnosis } = failures.at(-1) ?? {};
  return [
    before?.red ? { check: verifyName(id), on: before.tree, error: before.error } : [],
    // A repair is done if its gate's check now passes. Its error without the work is not on record.
    repair?.check && base ? { check: repair.check, on: base } : [],
    check && failedOn ? { check, on: failedOn, error: diagnosis?.fingerprint, hadWork: true } : [],
  ].flat();
}

/**
 * Each check runs on the files where it was red, with only the person's changes added, since later tasks may alter an
 * error too. A change may also need those tasks' work, so a new error must then show in the present files as well.
 */
export function rechecksFor({ redChecks = [], work }: Task, tree: Tree, withWork: Tree | undefined): Task["rechecks"] {
  return redChecks.map((red) => {
    const [since, present] = red.hadWork && work && withWork ? [work.from, withWork] : [tree, tree];
    return { ...red, since, present: red.error === undefined || present === red.on ? undefined : present };
  });
}

export function recheckBlocked(state: State): Event | undefined {
  for (const { id, state: standing, rechecks: [next] = [] } of state.active ? [] : state.tasks.values()) {
    if (standing !== "blocked" || !next) continue;
    const { check, on, since } = next;
    return { type: "check-started", purpose: "recheck", tier: "final", tasks: [id], since, suspect: { check, on } };
  }
  return undefined;
}
