import { render } from "preact";
import { useEffect } from "preact/hooks";
import type { Listing } from "../api.ts";
import { useAnswer } from "./client.ts";
import { Empty, Trouble } from "./marks.tsx";
import { Here, linkTo, useAddress } from "./place.ts";
import { PlanPage } from "./plan-page.tsx";
import { Sidebar } from "./sidebar.tsx";

function App() {
  const here = useAddress();
  const { value: listing, refusal } = useAnswer<Listing>("plans", { every: 3000 });
  const latest = listing?.plans[0]?.id;
  // Once open, a plan stays on show, though another may start.
  useEffect(() => {
    if (!here.plan && latest) location.replace(linkTo({ plan: latest }));
  }, [here.plan, latest]);
  return (
    <Here.Provider value={here}>
      <Sidebar listing={listing} />
      {here.plan ? (
        <PlanPage key={here.plan} />
      ) : (
        <main>
          <Trouble refusal={refusal} />
          {listing && !latest && <Empty text="This repository has no plan yet. `pawl work PLAN.md` runs one." />}
        </main>
      )}
    </Here.Provider>
  );
}

render(<App />, document.body);
