import type { Tree } from "../changes.ts";
import { verifyName } from "../checks.ts";
import { fileNameOf, isLogName } from "../file-kinds.ts";
import type { Event } from "./events.ts";
import type { State, Task } from "./state.ts";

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

/** What was red without the task's work, and what was red with it. */
export function rechecksFor(task: Task, tree: Tree, withWork: Tree | undefined): NonNullable<Task["rechecks"]> {
  const { check, diagnosis } = task.failures.at(-1) ?? {};
  const last = check === undefined ? undefined : { check, error: diagnosis?.fingerprint };
  return [
    task.before?.red ? { check: verifyName(task.id), on: tree, error: task.before.error } : [],
    // A repair is done if its gate's check now passes. Its error without the work is not on record.
    task.repair?.check ? { check: task.repair.check, on: tree } : [],
    // Work that no check has seen may differ in its error, whatever the person did.
    last && !task.isWorkUnjudged ? { ...last, on: withWork ?? tree } : [],
  ].flat();
}

export function recheckBlocked(state: State): Event | undefined {
  for (const { id, state: standing, rechecks: [next] = [] } of state.active ? [] : state.tasks.values()) {
    if (standing !== "blocked" || !next) continue;
    const suspect = { check: next.check, on: next.on };
    return { type: "check-started", purpose: "recheck", tier: "final", tasks: [id], since: state.files.tree, suspect };
  }
  return undefined;
}
