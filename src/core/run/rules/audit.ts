import { blockersOf, type Finding } from "../../replies.ts";
import type { Event } from "../events.ts";
import { isRequired, nextTask } from "../schedule.ts";
import type { State, Task } from "../state.ts";
import { consult } from "./conversation.ts";

const STREAK = 2;
const MOST_AUDITED = 100;

/** When tasks turn out to be done already, the plan may be stale. One reading costs less than two calls for each. */
export function auditStalePlan(state: State): Event | undefined {
  if (!isAuditDue(state) || state.active || state.held.length > 0 || !nextTask(state)) return undefined;
  const tasks = toAudit(state).map(({ id }) => id);
  if (tasks.length < 2) return undefined;
  const next = consult(
    state,
    "audit",
    (answer) => answer.end === "reviewed" && { type: "audit-taken", tasks, done: clearedBy(answer.findings, tasks) },
  );
  return typeof next === "string" ? { type: "audit-taken", tasks, done: [] } : next;
}

export const isAuditDue = ({ foundInARow }: State): boolean => foundInARow >= STREAK;

export const toAudit = ({ tasks, run }: State): Task[] =>
  [...tasks.values()]
    .filter((task) => task.state === "pending" && isRequired(task) && !run.leftBehind.has(task.id))
    .filter(
      (task) => ![task.isAudited, task.attempts, task.command, task.repair, task.recheck, task.attempt].some(Boolean),
    )
    .slice(0, MOST_AUDITED);

/** A blocker that names no task could be about any, and so clears none. */
function clearedBy(findings: Finding[], tasks: string[]): string[] {
  const named = blockersOf(findings).map(({ location, problem }) => {
    const words = `${location} ${problem}`.split(/[\s,;:()[\]`*"']+/).map((word) => word.replace(/\.$/, ""));
    return tasks.filter((id) => words.includes(id));
  });
  return named.some(({ length }) => length === 0) ? [] : tasks.filter((id) => !named.flat().includes(id));
}
