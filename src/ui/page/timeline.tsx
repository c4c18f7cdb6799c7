import { spansByTask } from "../../core/history.ts";
import { duration } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { dayAndTime, endOf, ROUND_TIMES, useClock } from "./clock.ts";
import { Empty, Mark } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { useTaskLink } from "./route.ts";
import { useFocusOf } from "./task-list.tsx";

const LEGEND = { agent: "Agent", check: "Checks", bad: "Failed", wait: "Wait", commit: "Commit", cut: "Cut short" };
const ENDS = { open: "so far", good: "", bad: "failed", cut: "cut short" };
const MOST_TICKS = 6;

export function Timeline({ view }: { view: PlanView }) {
  const { spans, runs } = view.timeline;
  const clock = useClock(view);
  const linkOf = useTaskLink();
  const lanes = spansByTask(spans);
  const byId = new Map(view.status.tasks.map((task) => [task.id, task]));
  const tasks = [...lanes.keys()].flatMap((id) => byId.get(id ?? "") ?? []);
  const [shown, pager, footPager] = usePagination(tasks, 50, "tasks", useFocusOf(tasks));
  if (spans.length === 0) return <Empty text="Attempts, checks and waits appear here once a run starts." />;

  // A page shows the stretch of time in which its own tasks ran.
  const own = shown.flatMap(({ id }) => lanes.get(id) ?? []);
  const from = shown[0] === tasks[0] ? 0 : Math.min(...own.map((span) => span.from));
  const to = shown.at(-1) === tasks.at(-1) ? clock : Math.max(...own.map((span) => endOf(span, clock)));
  const share = (ms: number) => `${(100 * ms) / Math.max(1, to - from)}%`;
  const step = ROUND_TIMES.find((each) => (to - from) / each <= MOST_TICKS) ?? to;
  const ticks = Array.from({ length: MOST_TICKS + 1 }, (_, index) => (Math.ceil(from / step) + index) * step);

  const bars = (task?: string) => (
    <span class="track">
      {lanes.get(task)?.map((span) => {
        const end = endOf(span, clock);
        const words = [
          span.attempt && `Attempt ${span.attempt}`,
          span.label,
          span.sharedWith && `shared by ${[span.task, ...span.sharedWith].join(", ")}`,
          duration(end - span.from),
          ENDS[span.end],
        ];
        const label = words.filter(Boolean).join(" · ");
        const style = { left: share(span.from - from), width: share(end - span.from) };
        const isInView = end >= from && span.from <= to;
        return isInView && <span class={`span ${span.kind} ${span.end}`} role="img" title={label} style={style} />;
      })}
    </span>
  );
  return (
    <section aria-label="Timeline">
      <div class="toolbar">
        <ul class="legend">
          {Object.entries(LEGEND).map(([kind, name]) => (
            <li>
              <span class={`span ${kind}`} /> {name}
            </li>
          ))}
        </ul>
        {pager}
      </div>
      <div class="lanes">
        <div class="axis">
          {ticks.map((ms) => ms < to && <span style={{ left: share(ms - from) }}>{exactly(ms)}</span>)}
          {runs
            .filter((run) => run.from > from && run.from <= to)
            .map((run) => (
              <span class="restart" style={{ left: share(run.from - from) }} title={dayAndTime(run.at)}>
                new run
              </span>
            ))}
        </div>
        <div class="lane">
          <span class="faint">Gates</span>
          {bars()}
        </div>
        {shown.map(({ id, state, title }) => (
          <a key={id} class="lane" {...linkOf(id)}>
            <span class="name" title={title}>
              <Mark look={state} />
              <span class="id clipped">{id}</span>
            </span>
            {bars(id)}
          </a>
        ))}
      </div>
      {footPager}
    </section>
  );
}

/** `duration` rounds to a second, and an axis can be finer. */
export const exactly = (ms: number): string => (ms % 1000 === 0 ? duration(ms) : `${ms / 1000}s`);
