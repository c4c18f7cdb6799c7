import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import { duration, spending } from "../../report/figures.ts";
import { proofLines } from "../../report/proof.ts";
import type { PlanView } from "../api.ts";
import { activityOf } from "./activity.ts";
import { Changes } from "./changes.tsx";
import { TaskDecisions } from "./decisions.tsx";
import { EVIDENCE, Mark, Prose, Tabs, TaskBadge } from "./marks.tsx";
import { Move } from "./move.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, chooseTab, linkTo, useTaskLink } from "./route.ts";
import { StepList } from "./step-list.tsx";

const TABS = { History: StepList, Changes };
const MOVES = ["restore", "rewind"] as const;

export function TaskPanel({ view, task }: { view: PlanView; task: TaskStatus }) {
  const { id, title, state, evidence, note, attempts, usage, proseVerify } = task;
  const { agentMs, sharedWith, interruption } = activityOf(view, task);
  const route = useContext(CurrentRoute);
  const closed = linkTo({ plan: route.plan, view: route.view });
  const linkOf = useTaskLink();
  const [depends, pager] = usePagination(task.depends, 20, "dependencies");
  const panel = usePanelKeyboard(id, closed);
  const [tab, Tab] = chooseTab(TABS, route.tab);
  const facts = [
    attempts && count(attempts, "attempt"),
    agentMs && `${duration(agentMs)} of agent time`,
    sharedWith.length > 0 && `in a batch with ${sharedWith.join(", ")}`,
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
      {proseVerify?.map((prose) => (
        <p class="caution">
          Not run, because it is prose: <Prose text={`Verify: ${prose}`} />
        </p>
      ))}
      {proofLines(task).map((line) => (
        <p dir="auto">{line}</p>
      ))}
      {interruption && <p>{interruption}</p>}
      {note && (
        <p class="quote" dir="auto">
          {note}
        </p>
      )}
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
      {state !== "running" && (
        <div class="task-actions">
          <TaskDecisions task={task} canSplit={view.choices.split.includes(id)} />
          {MOVES.map((kind) => view.choices[kind].includes(id) && <Move key={kind} kind={kind} task={id} />)}
        </div>
      )}
      <Tabs label="Task views" names={Object.keys(TABS)} current={tab} link={(tab) => linkTo({ ...route, tab })} />
      <Tab view={view} task={id} />
    </aside>
  );
}

/** The keyboard comes to the panel when it opens. Esc closes it, and the keyboard goes back to the task's link. */
function usePanelKeyboard(id: string, closed: string) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement?.closest<HTMLElement>("main a");
    panel.current?.focus({ preventScroll: true });
    return () => {
      setTimeout(() => {
        const link = opener?.isConnected
          ? opener
          : document.querySelector<HTMLElement>(`[data-task="${CSS.escape(id)}"]`);
        if (document.activeElement === document.body) link?.focus({ preventScroll: true });
      });
    };
  }, [id]);
  useLayoutEffect(() => {
    const close = ({ key, defaultPrevented }: KeyboardEvent) =>
      key === "Escape" && !defaultPrevented && location.assign(closed);
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [closed]);
  return panel;
}
