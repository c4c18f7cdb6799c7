import { mergedAmong, type StoryStatus } from "../../core/epic/status.ts";
import type { StoryState } from "../../core/epic/view.ts";
import { nameOf } from "../../core/issue-key.ts";
import { dollars } from "../../report/figures.ts";
import type { EpicSummary } from "../api.ts";
import { Drawn } from "./graph.tsx";
import { Mark, type MarkKind, Prose, VERDICTS } from "./marks.tsx";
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

const AWAITS_APPROVAL = { look: "held", name: "awaits approval" } as const;
const CLOSED = { look: "skipped", name: "closed" } as const;

const shownAs = ({ state, isClosed }: StoryStatus) => (isClosed ? CLOSED : STORIES[state]);

/** An epic as this clone last saw it. */
export function EpicPage({ epic }: { epic: EpicSummary }) {
  const { title, verdict, stories, plans, usd } = epic;
  const [shown, pager, footPager] = usePagination(stories, 50, "stories");
  const those = (wanted: StoryState) => stories.filter(({ state }) => state === wanted);
  const links = new Map(stories.map(({ issue, pull, url }) => [nameOf(issue), linkOf(plans[issue], pull?.url ?? url)]));
  const nodes = shown.map((story) => ({
    id: nameOf(story.issue),
    title: story.title,
    state: shownAs(story).look,
    depends: story.depends.map(nameOf),
  }));
  useTitle(VERDICTS[verdict].name, title);
  return (
    <>
      <header class="summary">
        <Heading title={title} verdict={verdict} />
        <p class="faint links">
          <a {...outwardLink(epic.url)}>Epic {nameOf(epic.epic)}</a>, as this clone last saw it
        </p>
        <Bar looks={stories.map((story) => shownAs(story).look)} />
        <dl class="figures">
          <Figure name="Merged" value={`${mergedAmong(stories)} of ${stories.length}`} note="" />
          <Figure name="Ready" value={String(those("ready").length)} note="to review and merge" />
          <Figure
            name="Needs you"
            value={String(stories.filter(({ state, awaitsApproval }) => state === "ejected" || awaitsApproval).length)}
            note={`${those("blocked").length} held up`}
          />
          <Figure name="Cost" value={usd > 0 ? dollars(usd) : "–"} note={usd > 0 ? "" : "none reported"} />
        </dl>
        <Outcome {...epic} />
      </header>
      <section aria-label="Stories">
        <h2 class="phase">Stories</h2>
        {pager}
        {shown.map((story) => (
          <Row key={story.issue} story={story} plan={plans[story.issue]} />
        ))}
        {footPager}
      </section>
      {stories.some(({ depends }) => depends.length > 0) && (
        <section aria-label="Dependencies">
          <h2 class="phase">Dependencies</h2>
          <Drawn
            tasks={nodes}
            heldUp={new Set(those("blocked").map(({ issue }) => nameOf(issue)))}
            linkOf={(id) => links.get(id) ?? {}}
          />
        </section>
      )}
    </>
  );
}

const outwardLink = (url = "") => (/^https?:/.test(url) ? { href: url, target: "_blank", rel: "noreferrer" } : {});

/** A story leads to its plan while that is here, and otherwise to the forge. */
const linkOf = (plan?: string, url?: string) => (plan ? { href: linkTo({ plan }) } : outwardLink(url));

function Row({ story, plan }: { story: StoryStatus; plan?: string }) {
  const { issue, title, url, state, awaitsApproval, reason, blockedBy, pull, usd } = story;
  const { look, name } = awaitsApproval ? AWAITS_APPROVAL : shownAs(story);
  const why = blockedBy.length > 0 ? `Waits for ${blockedBy.map(nameOf).join(", ")}` : reason;
  return (
    <div class="task">
      <Mark look={look} label={name} />
      <span class="id clipped">{nameOf(issue)}</span>
      <span class="title">
        <a {...linkOf(plan, pull?.url ?? url)}>
          <Prose text={title} />
        </a>
        {why && (
          <small class="faint">
            <Prose text={why} />
          </small>
        )}
        <small class="links">
          {plan && <a href={linkTo({ plan })}>Plan</a>}
          {url && <a {...outwardLink(url)}>Issue</a>}
          {pull && <a {...outwardLink(pull.url)}>Pull request {nameOf(pull.number)}</a>}
        </small>
      </span>
      <span class="facts faint">{usd > 0 && dollars(usd)}</span>
      {(state !== "pending" || awaitsApproval) && <span class={`badge ${look}`}>{name}</span>}
    </div>
  );
}
