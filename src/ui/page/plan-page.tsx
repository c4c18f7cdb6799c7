import { useContext } from "preact/hooks";
import type { PlanView } from "../api.ts";
import { NeedsYou } from "./attention.tsx";
import { useApi } from "./client.ts";
import { Cost } from "./cost.tsx";
import { Graph } from "./graph.tsx";
import { ErrorMessage, Tabs, VERDICTS } from "./marks.tsx";
import { useLatestNotice } from "./notice.tsx";
import { CurrentRoute, chooseTab, linkTo, useTitle } from "./route.ts";
import { StepList } from "./step-list.tsx";
import { Summary } from "./summary.tsx";
import { TaskList } from "./task-list.tsx";
import { TaskPanel } from "./task-panel.tsx";
import { Timeline } from "./timeline.tsx";

const VIEWS = { Tasks: TaskList, Timeline, Graph, Cost, Gates: StepList };

export function PlanPage() {
  const route = useContext(CurrentRoute);
  const { value: view, refusal } = useApi<PlanView>(`plans/${route.plan}`, { every: 1000, version: useLatestNotice() });
  useTitle(
    refusal ? "Out of date" : view && VERDICTS[view.status.verdict].name,
    view?.status.title || view?.status.plan,
  );

  const [current, View] = chooseTab(VIEWS, route.view);
  const task = view?.status.tasks.find(({ id }) => id === route.task);
  const unknownTask = {
    error: `This plan has no task ${route.task}.`,
    hints: ["It may have been renamed or removed."],
  };
  return (
    <>
      <main>
        <ErrorMessage refusal={refusal ?? (view && route.task && !task ? unknownTask : undefined)} />
        {view && (
          <>
            <Summary view={view} />
            <NeedsYou view={view} />
            <Tabs
              label="Views"
              names={Object.keys(VIEWS)}
              current={current}
              link={(view) => linkTo({ ...route, view })}
            />
            <View view={view} />
          </>
        )}
      </main>
      {view && task && <TaskPanel key={task.id} view={view} task={task} />}
    </>
  );
}
