import type { TaskStatus } from "../core/run/status.ts";

/** The tasks that progress is measured in. */
export const counted = (tasks: TaskStatus[]): TaskStatus[] =>
  tasks.filter(({ required, state }) => required || state === "done");
