import { type Span, spansByTask, timeIn } from "../../core/history.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import type { PlanView } from "../api.ts";

/** What the history adds to a task's status. */
export interface TaskActivity {
  /** Unlike the status's, this counts a call that was killed, and one that was shared. */
  agentMs: number;
  sharedWith: string[];
  /** Set while its last attempt waits for a run to go on with it. */
  interruption?: string;
}

const spansOf = new WeakMap<PlanView, Map<string | undefined, Span[]>>();

export function activityOf(view: PlanView, { id }: TaskStatus): TaskActivity {
  const spans = spansOf.get(view) ?? spansByTask(view.timeline.spans);
  spansOf.set(view, spans);
  const last = view.attempts.findLast(({ tasks }) => tasks.includes(id));
  return {
    agentMs: timeIn(spans.get(id), "agent"),
    sharedWith: last?.tasks.filter((other) => other !== id) ?? [],
    interruption:
      last?.end === "interrupted"
        ? `Attempt ${last.number} was cut short. The next run goes on from its work.`
        : undefined,
  };
}
