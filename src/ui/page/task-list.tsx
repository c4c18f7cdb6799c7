import { Fragment } from "preact";
import { useContext, useState } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import { dollars, duration } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { Empty, Mark, Prose, TaskBadge } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, useTaskLink } from "./route.ts";

/** The place in `tasks` of the one that a person most likely wants: the open one, or else the running one. */
export function useFocusOf(tasks: TaskStatus[]): number {
  const route = useContext(CurrentRoute);
  return tasks.findIndex(({ id, state }) => (route.task ? id === route.task : state === "running"));
}

export function TaskList({ view }: { view: PlanView }) {
  const [filter, setFilter] = useState("");
  const words = filter.toLowerCase().split(/\s+/);
  const tasks = view.status.tasks.filter(({ id, title, state, evidence, phase }) => {
    const text = [id, title, state, evidence, phase].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const [shown, pager] = usePagination(tasks, 100, "tasks", useFocusOf(tasks));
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
          {task.phase && task.phase !== shown[index - 1]?.phase && <h2 class="phase">{task.phase}</h2>}
          <Row task={task} />
        </Fragment>
      ))}
      {shown.length === 0 && <Empty text={filter ? "No task matches." : "There are no tasks yet."} />}
    </section>
  );
}

function Row({ task }: { task: TaskStatus }) {
  const { id, title, state, note, waitsFor, attempts, agentMs, usage } = task;
  const linkOf = useTaskLink();
  const waiting = waitsFor.length > 3 ? count(waitsFor.length, "task") : waitsFor.join(", ");
  const aside = note ?? (waiting && `Waits for ${waiting}`);
  const facts = [
    attempts > 1 && count(attempts, "attempt"),
    agentMs && duration(agentMs),
    usage.usd && dollars(usage.usd),
  ];
  return (
    <a class="task" {...linkOf(id)}>
      <Mark look={state} />
      <span class="id clipped">{id}</span>
      <span class="title">
        <Prose text={title} />
        {aside && <small class="faint">{aside}</small>}
      </span>
      <span class="facts faint">{facts.filter(Boolean).join(" · ")}</span>
      <TaskBadge task={task} />
    </a>
  );
}
