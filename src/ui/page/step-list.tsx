import { useContext, useState } from "preact/hooks";
import { duration } from "../../report/figures.ts";
import type { LogLink, PlanView, Step } from "../api.ts";
import { aboutTask, useApi } from "./client.ts";
import { dayAndTime, timeOfDay } from "./clock.ts";
import { Log } from "./log.tsx";
import { Empty, ErrorMessage, Mark, Output } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute } from "./route.ts";

/** What happened to a task or, with none, to the plan as a whole. */
export function StepList({ view, task }: { view: PlanView; task?: string }) {
  const { plan } = useContext(CurrentRoute);
  // A round of checks writes new logs with no new event.
  const isBusy = view.timeline.spans.some(
    (span) => span.end === "open" && [span.task, ...(span.sharedWith ?? [])].includes(task),
  );
  const refresh = { version: view, every: isBusy && 1000 };
  const { value: steps, refusal } = useApi<Step[]>(`plans/${plan}/steps${aboutTask(task)}`, refresh);
  const [shown, pager, footPager] = usePagination(steps ?? [], 100, "steps", steps?.length);
  return (
    <section aria-label="History">
      <ErrorMessage refusal={refusal} />
      {pager}
      {steps?.length === 0 && <Empty text="Nothing has happened here yet." />}
      <ol class="steps">
        {shown.map((step) => (
          <Line key={`${step.seq} ${step.headline}`} step={step} />
        ))}
      </ol>
      {footPager}
    </section>
  );
}

function Line({ step: { seq, at, headline, details, tone, span, logs } }: { step: Step }) {
  const [open, setOpen] = useState<number>();
  const isLive = span?.end === "open";
  const took =
    span && (isLive ? "now" : `${span.end === "cut" ? "cut short after " : ""}${duration(span.to - span.from)}`);
  const toggle = ({ index, name, status }: LogLink) => (
    <button type="button" aria-expanded={index === open} onClick={() => setOpen(index === open ? undefined : index)}>
      {status && <Mark look={status === "passed" ? "done" : "blocked"} label={status} />}
      {name}
    </button>
  );
  return (
    <li class={span ? `effect ${span.end}` : `ruling ${tone ?? ""}`}>
      <div class="line">
        <span>
          <bdi>{headline}</bdi> <span class="faint">{took}</span>
        </span>
        <time class="faint" dateTime={at} title={dayAndTime(at)}>
          {timeOfDay(at)}
        </time>
      </div>
      {details && <Output text={details} />}
      {logs.length > 0 && <div class="logs">{logs.map(toggle)}</div>}
      {open !== undefined && <Log key={open} path={`${seq}/${open}`} isLive={isLive} />}
    </li>
  );
}
