import { render } from "preact";
import { useEffect } from "preact/hooks";
import type { Listing } from "../api.ts";
import { useApi } from "./client.ts";
import { EpicPage } from "./epic-page.tsx";
import { Empty, ErrorMessage } from "./marks.tsx";
import { PlanPage } from "./plan-page.tsx";
import { CurrentRoute, linkTo, useRoute } from "./route.ts";
import { Sidebar } from "./sidebar.tsx";

function App() {
  const route = useRoute();
  const { value: listing, refusal } = useApi<Listing>("plans", { every: 3000 });
  const latest = listing && defaultRoute(listing);
  const epic = listing?.epics.find((each) => String(each.epic) === route.epic);
  // Once open, a plan stays on show, though another may start.
  useEffect(() => {
    if (!route.plan && !epic && latest) location.replace(latest);
  }, [route.plan, epic, latest]);
  return (
    <CurrentRoute.Provider value={route}>
      <Sidebar listing={listing} />
      {route.plan ? (
        <PlanPage key={route.plan} />
      ) : epic ? (
        <EpicPage epic={epic} />
      ) : (
        <main>
          <ErrorMessage refusal={refusal} />
          {listing && !latest && <Empty text="This repository has no plan yet. `pawl work PLAN.md` runs one." />}
        </main>
      )}
    </CurrentRoute.Provider>
  );
}

function defaultRoute({ plans: [plan], epics: [epic] }: Listing): string | undefined {
  if (epic && !(plan?.verdict && plan.verdict !== "PENDING")) return linkTo({ epic: String(epic.epic) });
  return plan && linkTo({ plan: plan.id });
}

render(<App />, document.body);
