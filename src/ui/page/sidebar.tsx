import { useContext, useEffect, useState } from "preact/hooks";
import { nameOf } from "../../core/issue-key.ts";
import type { EpicSummary, Listing, PlanSummary } from "../api.ts";
import { LOGO } from "../logo.ts";
import { Mark, VERDICTS } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { CurrentRoute, linkTo } from "./route.ts";

/** In a narrow window the lists fold away behind a button. */
export function Sidebar({ listing }: { listing?: Listing }) {
  const route = useContext(CurrentRoute);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [route.plan, route.epic, route.search]);
  const [plans, pager] = usePagination(listing?.plans ?? [], 30, "plans");
  const epics = listing?.epics ?? [];
  return (
    <nav class="sidebar" aria-label="Plans">
      <header>
        <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
          <path d={LOGO} />
        </svg>
        <strong>pawl</strong>
        <span class="faint clipped">{listing?.repository}</span>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Plans
        </button>
      </header>
      <div class={isOpen ? "lists open" : "lists"}>
        <SearchBox />
        {epics.length > 0 && <h2>Epics</h2>}
        {epics.map((epic) => (
          <EpicLink key={epic.epic} epic={epic} isCurrent={String(epic.epic) === route.epic} />
        ))}
        {plans.length > 0 && <h2>Plans</h2>}
        {plans.map((plan) => (
          <PlanLink
            key={plan.id}
            plan={plan}
            place={placeOf(plan, listing?.plans ?? [])}
            isCurrent={plan.id === route.plan}
          />
        ))}
        {pager}
      </div>
    </nav>
  );
}

function SearchBox() {
  const { search = "" } = useContext(CurrentRoute);
  const [words, setWords] = useState(search);
  useEffect(() => setWords(search), [search]);
  function submit(event: Event) {
    event.preventDefault();
    location.assign(linkTo({ search: words.trim() }));
  }
  return (
    <form onSubmit={submit}>
      <input
        type="search"
        aria-label="Search all plans"
        placeholder="Search all plans"
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
    </form>
  );
}

function EpicLink({ epic: { epic, title, verdict, stories }, isCurrent }: { epic: EpicSummary; isCurrent: boolean }) {
  const { look, name } = VERDICTS[verdict];
  return (
    <a href={linkTo({ epic: String(epic) })} aria-current={isCurrent && "page"}>
      <Mark look={look} label={name} />
      <span class="clipped" dir="auto">
        {title}
      </span>
      <small class="faint clipped">
        {name} · {stories.filter(({ state }) => state === "merged").length}/{stories.length} · {nameOf(epic)}
      </small>
    </a>
  );
}

/** What tells a plan from others of the same name, if there are any. */
function placeOf(plan: PlanSummary, plans: PlanSummary[]): string | undefined {
  const namesakes = plans.filter(
    (other) => other !== plan && (other.title || other.path) === (plan.title || plan.path),
  );
  if (namesakes.length === 0) return undefined;
  const folder = namesakes.some(({ path }) => path === plan.path) && plan.worktree?.split("/").at(-1);
  const path = plan.path.replace(/^\.claude\/plans\//, "");
  return folder ? `${folder}: ${path}` : path;
}

function PlanLink({ plan, place, isCurrent }: { plan: PlanSummary; place?: string; isCurrent: boolean }) {
  const { id, title, path, worktree, verdict, done, total } = plan;
  const { look, name } = verdict ? VERDICTS[verdict] : ({ look: "blocked", name: "Cannot be read" } as const);
  return (
    <a href={linkTo({ plan: id })} aria-current={isCurrent && "page"} title={worktree ? `${worktree}/${path}` : path}>
      <Mark look={look} label={name} />
      <span class="clipped" dir="auto">
        {title || path}
      </span>
      {place && <small class="faint">{place}</small>}
      <small class="faint clipped">
        {[name, verdict && `${done}/${total}`, worktree && "worktree"].filter(Boolean).join(" · ")}
      </small>
    </a>
  );
}
