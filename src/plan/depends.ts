import { PawlError } from "../core/errors.ts";
import type { PlanTask } from "../core/plan.ts";
import { checkCount, type Draft, type Warn } from "./source.ts";

const NOTHING = /^(none|nothing|n\/a)\.?$/i;

/** Turns what each task says it needs into ids. The label of a group stands for all of its tasks. */
export function resolveDepends(drafts: Draft[], groups: Map<string, PlanTask[]>, path: string, warn: Warn): void {
  const tasks = drafts.map(({ task }) => task);
  const positions = new Map(tasks.map(({ id }, index) => [id.toLowerCase(), index]));
  const between = (from = "", to = from) => {
    const [first, last] = [positions.get(from.toLowerCase()), positions.get(to.toLowerCase())];
    return first === undefined || last === undefined || last < first ? undefined : tasks.slice(first, last + 1);
  };
  const range = (name: string) => {
    const parts = name.split("-");
    return between(parts.slice(0, parts.length / 2).join("-"), parts.slice(parts.length / 2).join("-"));
  };

  let total = 0;
  for (const { task, needs } of drafts) {
    const found = needs.flatMap((name) => {
      const meant = between(name) ?? (groups.get(name) ?? range(name))?.filter((other) => other !== task);
      // Words with no digit are prose, such as "none" or the name of a library.
      if (!meant && /\d/.test(name)) warn(task.line, `${task.id} depends on ${name}, which is not a task here.`);
      total += meant?.length ?? 0;
      checkCount(path, "dependencies", total);
      return meant ?? [];
    });
    task.depends = [...new Set(found.map(({ id }) => id))];
    if (found.length > 0 || needs.some((name) => NOTHING.test(name))) task.dependsStated = true;
  }
  refuseCycle(tasks, path);
}

export function refuseCycle(tasks: PlanTask[], path: string): void {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const visits = new Map<PlanTask, "open" | "closed">();
  for (const start of tasks) {
    // A stack of our own, because a chain may be 20,000 tasks long.
    const trail = visits.has(start) ? [] : [{ task: start, next: 0 }];
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const task = byId.get(top.task.depends[top.next++] ?? "");
      visits.set(top.task, task ? "open" : "closed");
      if (!task) trail.pop();
      else if (!visits.has(task)) trail.push({ task, next: 0 });
      else if (visits.get(task) === "open") {
        const ids = trail.slice(trail.findIndex((step) => step.task === task)).map((step) => step.task.id);
        const circle = [...ids.slice(0, 10), ...(ids.length > 10 ? ["…"] : []), task.id].join(" → ");
        const message = `${path}:${task.line}: These tasks depend on each other in a cycle: ${circle}.`;
        throw new PawlError("usage", message, "Remove one of those dependencies.");
      }
    }
  }
}
