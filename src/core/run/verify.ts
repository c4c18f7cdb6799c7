import { pageName, readPageLine } from "../page.ts";
import type { Event } from "./events.ts";
import type { State, Task } from "./state.ts";

/** Its `Verify:` was red before the work, and the work has changed files. On the same files, red to green is a flake. */
export function isProvenByVerify({ files, active }: State, task: Task): boolean {
  const isIdle = active === task && task.attempt?.by === "agent" && task.base === files.tree;
  return Boolean(task.before?.red) && task.before?.tree !== files.tree && !isIdle;
}

/** A `Verify:` that never ends would cost each attempt its whole time limit. A person who retries it as it is has ruled. */
export function blockEndlessVerify(task: Task): Event | undefined {
  if (!task.before?.timedOut || task.attempts > 0) return undefined;
  const reason = `Its Verify ran out of time before any work, as a command in watch mode does: ${task.verify.join(" and ")}`;
  if (task.lastBlock?.reason === reason) return undefined;
  return { type: "task-blocked", task: task.id, block: { cause: "verify", reason } };
}

/** Why a finished task that changes what a page shows was never opened in a browser. */
export function whyNotSeen({ checks }: State, task: Task): string | undefined {
  if (task.state !== "done" || task.evidence === "claimed") return undefined;
  if (!task.verify.some(readPageLine)) return task.buildsPage ? "it has no Page: line" : undefined;
  return checks.lastPassed.has(pageName(task.id)) ? undefined : "pawl.yaml has no serve:";
}

/** A step is judged by its files, and the repair of a check or a hook by that check, which layout alone may mend. */
export const owesChange = ({ artifacts, repair }: Task): boolean =>
  !artifacts && repair?.source !== "checks" && repair?.source !== "hook";
