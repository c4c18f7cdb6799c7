import type { TaskStatus } from "../../core/run/status.ts";

/** The ids of the tasks that wait, however indirectly, for one of `blockers`. */
export function dependentsOf(blockers: TaskStatus[], tasks: TaskStatus[]): Set<string> {
  const waiting = new Map(tasks.map(({ id }) => [id, [] as string[]]));
  for (const { id, waitsFor } of tasks) for (const other of waitsFor) waiting.get(other)?.push(id);
  const reached = new Set(blockers.flatMap(({ id }) => waiting.get(id) ?? []));
  for (const id of reached) for (const next of waiting.get(id) ?? []) reached.add(next);
  return reached;
}
