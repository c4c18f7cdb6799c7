import { useMemo } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import type { PlanView } from "../api.ts";
import { dependentsOf } from "./dependents.ts";
import { BOX, draw } from "./layout.ts";
import { Empty, Mark } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { useTaskLink } from "./route.ts";
import { useFocusOf } from "./task-list.tsx";

export function Graph({ view: { status } }: { view: PlanView }) {
  const linkOf = useTaskLink();
  const needed = new Set(status.tasks.flatMap(({ depends }) => depends));
  const joined = status.tasks.filter(({ id, depends }) => depends.length > 0 || needed.has(id));
  const [shown, pager] = usePagination(joined, 50, "tasks", useFocusOf(joined));
  if (joined.length === 0)
    return <Empty text="No task depends on another. To add a dependency, put a `Depends:` line under a task." />;
  const apart = status.tasks.length - joined.length;
  const blockers = joined.filter(({ state }) => state === "blocked");
  return (
    <section aria-label="Graph">
      <div class="toolbar">
        <p class="faint">
          Each arrow points to a task that waits for the other.{" "}
          {apart > 0 && `Not shown: ${count(apart, "task")} with no arrow.`}
        </p>
        {pager}
      </div>
      <Drawn tasks={shown} heldUp={dependentsOf(blockers, joined)} linkOf={linkOf} />
    </section>
  );
}

interface Nodes {
  tasks: Pick<TaskStatus, "id" | "title" | "state" | "depends">[];
  heldUp: Set<string>;
  linkOf(id: string): object;
}

export function Drawn({ tasks, heldUp, linkOf }: Nodes) {
  const shape = JSON.stringify(tasks.map(({ id, depends }) => ({ id, depends })));
  const { width, height, corners, arrows } = useMemo(() => draw(JSON.parse(shape)), [shape]);
  const isStuck = (id: string) => heldUp.has(id) || tasks.some((task) => task.id === id && task.state === "blocked");
  return (
    <div class="graph">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id="tip" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
            <path d="M0 0 6 3 0 6z" />
          </marker>
          {arrows.map(({ from, to, path }) => (
            <path d={path} class={isStuck(from) && heldUp.has(to) ? "arrow stuck" : "arrow"} marker-end="url(#tip)" />
          ))}
        </svg>
        {tasks.map(({ id, title, state, depends }) => {
          const box = Object.entries({ ...BOX, ...corners.get(id) }).map(([side, pixels]) => [side, `${pixels}px`]);
          const elsewhere = depends.filter((other) => !corners.has(other)).length;
          const aside = heldUp.has(id) ? "held up" : elsewhere > 0 && `+${elsewhere} off this page`;
          return (
            <a
              key={id}
              class={`node ${heldUp.has(id) ? "stuck" : state}`}
              style={Object.fromEntries(box)}
              title={title}
              {...linkOf(id)}
            >
              <Mark look={state} />
              <span class="id clipped">{id}</span>
              <small class="faint">{aside}</small>
              <span class="title clipped" dir="auto">
                {title}
              </span>
            </a>
          );
        })}
      </div>
    </div>
  );
}
