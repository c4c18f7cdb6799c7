import type { StoryStatus } from "../../core/epic/status.ts";
import type { StoryState } from "../../core/epic/view.ts";
import { dollars } from "../../report/figures.ts";
import type { EpicSummary } from "../api.ts";
import { Drawn } from "./graph.tsx";
import { Mark, type MarkKind, VERDICTS } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { linkTo, useTitle } from "./route.ts";
import { Bar, Figure, Heading, Outcome } from "./summary.tsx";

const STORIES: Record<StoryState, { look: MarkKind; name: string }> = {
  pending: { look: "pending", name: "pending" },
  in_flight: { look: "running", name: "in flight" },
  ready: { look: "held", name: "ready" },
  merged: { look: "done", name: "merged" },
  ejected: { look: "blocked", name: "needs you" },
  blocked: { look: "pending", name: "held up" },
};

const idOf = (issue: number) => `#${issue}`;

/** An epic as this clone last saw it. A story leads to its plan while that is here, and otherwise to its pull request. */
export function EpicPage({ epic }: { epic: EpicSummary }) {
  const { title, verdict, stories, plans, usd } = epic;
  const [shown, pager] = usePagination(stories, 50, "stories");
  const those = (wanted: StoryState) => stories.filter(({ state }) => state === wanted);
  const links = new Map(stories.map(({ issue, pull }) => [idOf(issue), linkOf(plans[issue], pull?.url)]));
  const nodes = shown.map(({ issue, title, state, depends }) => ({
    id: idOf(issue),
    title,
    state: STORIES[state].look,
    depends: depends.map(idOf),
  }));
  useTitle(VERDICTS[verdict].name, title);
  return (
    <>
      <header class="summary">
        <Heading title={title} verdict={verdict} />
        <p class="faint">Epic {idOf(epic.epic)}, as this clone last saw it</p>
        <Bar looks={stories.map(({ state }) => STORIES[state].look)} />
        <dl class="figures">
          <Figure name="Merged" value={`${those("merged").length} of ${stories.length}`} note="" />
          <Figure name="Ready" value={String(those("ready").length)} note="to review and merge" />
          <Figure
            name="Needs you"
            value={String(those("ejected").length)}
            note={`${those("blocked").length} held up`}
          />
          <Figure name="Cost" value={usd > 0 ? dollars(usd) : "–"} note={usd > 0 ? "" : "none reported"} />
        </dl>
        <Outcome {...epic} next={`pawl epic ${epic.epic}`} />
      </header>
      <section aria-label="Stories">
        <h2 class="phase">Stories</h2>
        {pager}
        {shown.map((story) => (
          <Row key={story.issue} story={story} link={links.get(idOf(story.issue))} />
        ))}
      </section>
      {stories.some(({ depends }) => depends.length > 0) && (
        <section aria-label="Dependencies">
          <h2 class="phase">Dependencies</h2>
          <Drawn
            tasks={nodes}
            heldUp={new Set(those("blocked").map(({ issue }) => idOf(issue)))}
            linkOf={(id) => links.get(id) ?? {}}
          />
        </section>
      )}
    </>
  );
}

const linkOf = (plan?: string, url = "") =>
  plan ? { href: linkTo({ plan }) } : /^https?:/.test(url) ? { href: url, target: "_blank", rel: "noreferrer" } : {};

function Row({ story: { issue, title, state, blockedBy, usd }, link }: { story: StoryStatus; link?: object }) {
  const { look, name } = STORIES[state];
  return (
    <a class="task" {...link}>
      <Mark look={look} label={name} />
      <span class="id clipped">{idOf(issue)}</span>
      <span class="title">
        {title}
        {blockedBy.length > 0 && <small class="faint">Waits for {blockedBy.map(idOf).join(", ")}</small>}
      </span>
      <span class="facts faint">{usd > 0 && dollars(usd)}</span>
      {state !== "pending" && <span class={`badge ${look}`}>{name}</span>}
    </a>
  );
}
