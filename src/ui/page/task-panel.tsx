import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import { duration, spending } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { Changes } from "./changes.tsx";
import { TaskDecisions } from "./decisions.tsx";
import { EVIDENCE, Mark, Prose, TaskBadge } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, linkTo, useTaskLink } from "./route.ts";
import { StepList } from "./step-list.tsx";

const TABS = { History: StepList, Changes };

export function TaskPanel({ view, task }: { view: PlanView; task: TaskStatus }) {
  const { id, title, state, evidence, note, attempts, agentMs, usage } = task;
  const closed = linkTo({ ...useContext(CurrentRoute), task: undefined });
  const linkOf = useTaskLink();
  const [tab, setTab] = useState<keyof typeof TABS>("History");
  const [depends, pager] = usePagination(task.depends, 20, "dependencies");
  const panel = useRef<HTMLElement>(null);
  // The keyboard comes here when the panel opens, and goes back when it closes.
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus();
    return () => {
      if (opener instanceof HTMLElement) setTimeout(() => document.activeElement === document.body && opener.focus());
    };
  }, []);
  useEffect(() => {
    const close = ({ key }: KeyboardEvent) => key === "Escape" && location.assign(closed);
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [closed]);

  const Tab = TABS[tab];
  const facts = [
    attempts && count(attempts, "attempt"),
    agentMs && `${duration(agentMs)} of agent time`,
    spending(usage),
  ];
  return (
    <aside class="panel" aria-label={`Task ${id}`} tabIndex={-1} ref={panel}>
      <header>
        <Mark look={state} />
        <span class="id clipped">{id}</span>
        <TaskBadge task={task} />
        <a class="close" href={closed} aria-label="Close the task" title="Close (Esc)">
          ×
        </a>
      </header>
      <h2>
        <Prose text={title} />
      </h2>
      {evidence && <p>{EVIDENCE[evidence].meaning}</p>}
      {note && <p class="quote">{note}</p>}
      {facts.some(Boolean) && <p class="faint">{facts.filter(Boolean).join(" · ")}</p>}
      {depends.length > 0 && (
        <div class="depends">
          <span class="faint">Depends on</span>
          {depends.map((other) => (
            <a class="id" {...linkOf(other)}>
              {other}
            </a>
          ))}
          {pager}
        </div>
      )}
      <TaskDecisions task={task} />
      <div class="tabs">
        {(["History", "Changes"] as const).map((name) => (
          <button type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      <Tab view={view} task={id} />
    </aside>
  );
}
