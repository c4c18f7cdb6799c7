import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { keyOf, nameOf } from "../../core/issue-key.ts";
import type { Listing } from "../api.ts";
import { useApi } from "./client.ts";
import { Drafts } from "./drafts.tsx";
import { EpicPage } from "./epic-page.tsx";
import { Empty, ErrorMessage } from "./marks.tsx";
import { Notices, useLatestNotice } from "./notice.tsx";
import { PlanPage } from "./plan-page.tsx";
import { CurrentRoute, linkTo, type Route, useRoute } from "./route.ts";
import { Search } from "./search.tsx";
import { Sidebar } from "./sidebar.tsx";

function App() {
  const route = useRoute();
  const { value: listing, refusal } = useApi<Listing>("plans", { every: 3000, version: useLatestNotice() });
  const redirect = listing && redirectFor(route, listing);
  useLayoutEffect(() => {
    if (redirect) location.replace(linkTo(redirect));
  }, [redirect]);
  const epic = listing?.epics.find((each) => String(each.epic) === route.epic);
  const nothing = route.epic
    ? `No epic ${nameOf(keyOf(route.epic))} has run in this clone.`
    : "This repository has no plan yet. `pawl work PLAN.md` runs one.";
  return (
    <CurrentRoute.Provider value={route}>
      <Sidebar listing={listing} />
      {route.search ? (
        <Search query={route.search} listing={listing} />
      ) : route.plan && listing && !redirect ? (
        <PlanPage key={route.plan} />
      ) : (
        <main>
          <ErrorMessage refusal={refusal} />
          {epic ? <EpicPage epic={epic} /> : listing && !redirect && <Empty text={nothing} />}
        </main>
      )}
    </CurrentRoute.Provider>
  );
}

/** An address that names nothing leads to what ran last. Once open, that stays on show, though another may start. */
function redirectFor(route: Route, { plans, epics: [epic] }: Listing): Route | undefined {
  if (route.epic || route.search) return undefined;
  if (route.plan) {
    const named = plans.find(({ path, slug }) => route.plan === path || route.plan === slug);
    return named && { ...route, plan: named.id };
  }
  const [plan] = plans;
  if (epic && !(plan?.verdict && plan.verdict !== "PENDING")) return { epic: String(epic.epic) };
  return plan && { ...route, plan: plan.id };
}

render(
  <Notices>
    <Drafts>
      <App />
    </Drafts>
  </Notices>,
  document.body,
);
