import { render } from "preact";
import { useEffect } from "preact/hooks";
import type { Listing } from "../api.ts";
import { useAnswer } from "./client.ts";
import { EpicPage } from "./epic-page.tsx";
import { Empty, Trouble } from "./marks.tsx";
import { Here, linkTo, useAddress } from "./place.ts";
import { PlanPage } from "./plan-page.tsx";
import { Sidebar } from "./sidebar.tsx";

function App() {
  const here = useAddress();
  const { value: listing, refusal } = useAnswer<Listing>("plans", { every: 3000 });
  const latest = listing && firstPlace(listing);
  const epic = listing?.epics.find((each) => String(each.epic) === here.epic);
  // Once open, a plan stays on show, though another may start.
  useEffect(() => {
    if (!here.plan && !epic && latest) location.replace(latest);
  }, [here.plan, epic, latest]);
  return (
    <Here.Provider value={here}>
      <Sidebar listing={listing} />
      {here.plan ? (
        <PlanPage key={here.plan} />
      ) : epic ? (
        <EpicPage epic={epic} />
      ) : (
        <main>
          <Trouble refusal={refusal} />
          {listing && !latest && <Empty text="This repository has no plan yet. `pawl work PLAN.md` runs one." />}
        </main>
      )}
    </Here.Provider>
  );
}

function firstPlace({ plans: [plan], epics: [epic] }: Listing): string | undefined {
  if (epic && !(plan?.verdict && plan.verdict !== "PENDING")) return linkTo({ epic: String(epic.epic) });
  return plan && linkTo({ plan: plan.id });
}

render(<App />, document.body);
