import { useContext, useEffect, useState } from "preact/hooks";
import type { PlanView } from "../api.ts";
import { NeedsYou } from "./attention.tsx";
import { useApi } from "./client.ts";
import { Cost } from "./cost.tsx";
import { Announce } from "./decisions.tsx";
import { Graph } from "./graph.tsx";
import { ErrorMessage, VERDICTS } from "./marks.tsx";
import { CurrentRoute, linkTo } from "./route.ts";
import { StepList } from "./step-list.tsx";
import { Summary } from "./summary.tsx";
import { TaskList } from "./task-list.tsx";
import { TaskPanel } from "./task-panel.tsx";
import { Timeline } from "./timeline.tsx";

const VIEWS = { Tasks: TaskList, Timeline, Graph, Cost, Gates: StepList };
const NOTICE_MS = 8000;

export function PlanPage() {
  const route = useContext(CurrentRoute);
  const [notice, setNotice] = useState<{ text: string }>();
  const [lastDecision, setLastDecision] = useState(notice);
  const { value: view, refusal } = useApi<PlanView>(`plans/${route.plan}`, { every: 1000, version: lastDecision });
  useEffect(() => {
    if (!notice) return;
    setLastDecision(notice);
    const timer = setTimeout(setNotice, NOTICE_MS, undefined);
    return () => clearTimeout(timer);
  }, [notice]);
  useEffect(() => {
    document.title = view ? `${VERDICTS[view.status.verdict].name} · ${view.status.title || view.status.plan}` : "pawl";
  }, [view]);

  const [current, View] = Object.entries(VIEWS).find(([name]) => name === route.view) ?? ["Tasks", TaskList];
  const task = view?.status.tasks.find(({ id }) => id === route.task);
  return (
    <Announce.Provider value={(text) => setNotice({ text })}>
      <main>
        <ErrorMessage refusal={refusal} />
        {view && (
          <>
            <Summary view={view} />
            <NeedsYou view={view} />
            <nav class="tabs" aria-label="Views">
              {Object.keys(VIEWS).map((name) => (
                <a href={linkTo({ ...route, view: name })} aria-current={name === current && "page"}>
                  {name}
                </a>
              ))}
            </nav>
            <View view={view} />
          </>
        )}
      </main>
      {view && task && <TaskPanel key={task.id} view={view} task={task} />}
      <div class="notice" role="status">
        {notice?.text}
      </div>
    </Announce.Provider>
  );
}
