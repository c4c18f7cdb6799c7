import { Fragment } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import { dollars, duration } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { taskMatcher } from "../match.ts";
import { activityOf, type TaskActivity } from "./activity.ts";
import { Empty, Mark, Prose, TaskBadge } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, useTaskLink } from "./route.ts";

/** The place in `tasks` of the one that a person most likely wants: the last that they opened, or else the running one. */
export function useFocusOf(tasks: TaskStatus[]): number {
  const opened = useRef<string>(undefined);
  opened.current = useContext(CurrentRoute).task ?? opened.current;
  return tasks.findIndex(({ id, state }) => (opened.current ? id === opened.current : state === "running"));
}

export function TaskList({ view }: { view: PlanView }) {
  const [filter, setFilter] = useState("");
  const linkOf = useTaskLink();
  const isMatch = taskMatcher(filter);
  const tasks = view.status.tasks.filter((task) => isMatch(task));
  const [shown, pager, footPager] = usePagination(tasks, 100, "tasks", useFocusOf(tasks));
  return (
    <section aria-label="Tasks">
      {(view.status.tasks.length > 10 || filter) && (
        <div class="toolbar">
          <input
            type="search"
            aria-label="Filter the tasks"
            placeholder="Filter by id, title, state or evidence"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
          {pager}
        </div>
      )}
      {shown.map((task, index) => (
        <Fragment key={task.id}>
          {task.phase && task.phase !== shown[index - 1]?.phase && (
            <h2 class="phase">
              <Prose text={task.phase} />
            </h2>
          )}
          <TaskRow task={task} activity={activityOf(view, task)} link={linkOf(task.id)} />
        </Fragment>
      ))}
      {shown.length === 0 && <Empty text={filter ? "No task matches." : "There are no tasks yet."} />}
      {footPager}
    </section>
  );
}

export function TaskRow({ task, activity, link }: { task: TaskStatus; activity?: TaskActivity; link: object }) {
  const { id, title, state, note, waitsFor, attempts, usage, evidence, proseVerify } = task;
  const { agentMs = task.agentMs, sharedWith = [], interruption } = activity ?? {};
  const waiting = waitsFor.length > 3 ? count(waitsFor.length, "task") : waitsFor.join(", ");
  const aside = note ?? interruption ?? (waiting && `Waits for ${waiting}`);
  const facts = [
    attempts > 1 && count(attempts, "attempt"),
    sharedWith.length > 0 && "in a batch",
    agentMs && duration(agentMs),
    usage.usd && dollars(usage.usd),
  ];
  return (
    <a class="task" {...link}>
      <Mark look={state} />
      <span class="id clipped">{id}</span>
      <span class="title">
        <Prose text={title} />
        {aside && (
          <small class="faint">
            <bdi>{aside}</bdi>
          </small>
        )}
        {evidence && proseVerify && <small class="caution">Its Verify: line is prose, and was not run.</small>}
      </span>
      <span class="facts faint">{facts.filter(Boolean).join(" · ")}</span>
      <TaskBadge task={task} />
    </a>
  );
}
