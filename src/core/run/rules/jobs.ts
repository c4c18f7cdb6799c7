import type { Event, EventOf } from "../events.ts";
import { parallelTasks } from "../parallel.ts";
import { nextTask } from "../schedule.ts";
import type { State } from "../state.ts";
import { ask } from "./conversation.ts";
import { blockCrashing } from "./failing.ts";

/** Calls several agents at once, each in a worktree. Their work then lands one task at a time, as ordinary attempts. */
export function startJobs(state: State): Event | undefined {
  const { jobs: most = 1 } = state.run.settings;
  const first = most > 1 && !state.active && state.held.length === 0 && nextTask(state);
  if (!first) return undefined;
  const group = parallelTasks(state, first, most);
  // One alone gains nothing from a worktree, unless its session is there.
  if (group.length < (first.attempt ? 1 : 2)) return undefined;
  const crashing = group.map(blockCrashing).find(Boolean);
  if (crashing) return crashing;

  const taken = new Set([...state.tasks.values()].map(({ attempt }) => attempt?.job?.slot));
  const free = Array.from({ length: group.length + taken.size }, (_, index) => index + 1).filter(
    (slot) => !taken.has(slot),
  );
  const jobs: EventOf<"jobs-started">["jobs"] = [];
  for (const task of group) {
    const step = ask(state, "work", task);
    if (step.type === "call-started") {
      jobs.push({
        task: task.id,
        slot: task.attempt?.job?.slot ?? free.shift() ?? 0,
        agent: step.agent,
        session: step.session,
      });
    } else if (task === first) return step;
  }
  return { type: "jobs-started", jobs };
}

export function sweepWorktrees({ worktrees }: State): Event | undefined {
  return worktrees.size > 0 ? { type: "sweep-started", slots: [...worktrees] } : undefined;
}
