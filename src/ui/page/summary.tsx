import type { ComponentChildren } from "preact";
import { count } from "../../core/count.ts";
import type { Status, TaskStatus, Verdict } from "../../core/run/status.ts";
import { countedTasks } from "../../report/attention.ts";
import { duration, spending } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { dayAndTime, useClock } from "./clock.ts";
import { Resume, Stop } from "./decisions.tsx";
import { EVIDENCE, Mark, type MarkKind, Output, Prose, VERDICTS } from "./marks.tsx";
import { useAnnounce } from "./notice.tsx";

const BAR_ORDER = ["done", "held", "running", "blocked", "skipped", "pending"] as const;

/** The verdict, and the few figures that say how far to trust it. */
export function Summary({ view }: { view: PlanView }) {
  const { verdict, title, plan, tasks, usage, commits, reserved, delivery } = view.status;
  const clock = useClock(view);
  const all = countedTasks(tasks);
  const those = (test: (task: TaskStatus) => boolean) => all.filter(test).length;
  const evidence = Object.keys(EVIDENCE).map((kind) => [those((task) => task.evidence === kind), kind] as const);
  const attempts = tasks.reduce((sum, task) => sum + task.attempts, 0);
  const [cost = "–", tokens = "none reported"] = spending(usage).split(", ").filter(Boolean);
  const { runs, last } = view.timeline;
  const open = view.timeline.spans.filter(({ end }) => end === "open");
  return (
    <header class="summary">
      <Heading title={title || plan} verdict={verdict}>
        {(verdict === "RUNNING" || reserved) && <Stop />}
      </Heading>
      <p class="faint">{[plan, runs.length > 0 && dayAndTime(last.at)].filter(Boolean).join(" · ")}</p>
      {delivery && <PullRequest {...delivery} />}
      <Bar looks={all.map(({ state }) => state)} />
      <dl class="figures">
        <Figure
          name="Done"
          value={`${those(({ state }) => state === "done")} of ${all.length}`}
          note={evidence.flatMap(([number, kind]) => (number > 0 ? `${number} ${kind}` : [])).join(", ")}
        />
        <Figure name="Attempts" value={String(attempts)} note={count(commits.length, "commit")} />
        <Figure name="Time" value={duration(clock)} note={count(runs.length, "run")} />
        <Figure name="Cost" value={cost} note={cost.endsWith("tokens") ? "no price reported" : tokens} />
      </dl>
      {open.map(({ task, sharedWith = [], label, until, from }) => (
        <p>
          <strong>Now</strong> {[[task, ...sharedWith].join(", "), label].filter(Boolean).join(" · ")}{" "}
          <span class="faint">
            {until ? `${duration(Math.max(0, until - Date.now()))} to go` : duration(clock - from)}
          </span>
        </p>
      ))}
      <Outcome {...view.status} next={view.next} resume={view.resume} />
    </header>
  );
}

const PullRequest = ({ branch, base, url }: NonNullable<Status["delivery"]>) => (
  <p class="faint">
    {url && /^https?:/.test(url) ? (
      <a href={url} target="_blank" rel="noreferrer">
        Pull request
      </a>
    ) : (
      "No pull request yet"
    )}
    {`: ${branch} into ${base}`}
  </p>
);

export function Heading({
  title,
  verdict,
  children,
}: {
  title: string;
  verdict: Verdict;
  children?: ComponentChildren;
}) {
  const { look, name } = VERDICTS[verdict];
  return (
    <div class="heading">
      <h1>
        <Prose text={title} />
      </h1>
      <span class={`verdict ${look}`} aria-live="polite">
        <Mark look={look} label="" />
        {name}
      </span>
      {children}
    </div>
  );
}

export const Bar = ({ looks }: { looks: MarkKind[] }) => (
  <div class="bar" aria-hidden="true">
    {BAR_ORDER.map((look) => {
      const share = looks.filter((each) => each === look).length;
      return share > 0 && <span key={look} class={look} style={{ flexGrow: share }} />;
    })}
  </div>
);

type Ending = Pick<Status, "verdict" | "reason" | "error" | "hints" | "reserved"> & Pick<PlanView, "next" | "resume">;

const RESERVED = {
  stay: "A run is staying, and goes on once you decide.",
  queue: "It is in a queue of plans that a run is working through.",
  delivery: "A run is taking it to its pull request.",
};

export const Outcome = ({ verdict, reason, error, hints, reserved, next, resume }: Ending) => (
  <>
    {reason && verdict !== "COMPLETED" && (
      <p class="lines">
        <Prose text={reason} />
      </p>
    )}
    {error && <Output text={error} />}
    {hints.map((hint) => (
      <p class="faint">
        <Prose text={hint} />
      </p>
    ))}
    {reserved && verdict !== "RUNNING" && <p>{RESERVED[reserved]}</p>}
    {verdict !== "RUNNING" && verdict !== "COMPLETED" && !reserved && !resume && (
      <Command label="Next" command={next} />
    )}
    {resume && (
      <Command label={next === resume ? "Next" : "Once you have decided"} command={resume}>
        <Resume command={resume} isMain={next === resume} />
      </Command>
    )}
  </>
);

export const Figure = ({ name, value, note }: Record<"name" | "value" | "note", string>) => (
  <div>
    <dt>{name}</dt>
    <dd class="value">{value}</dd>
    <dd class="faint">{note}</dd>
  </div>
);

function Command({ label, command, children }: { label: string; command: string; children?: ComponentChildren }) {
  const announce = useAnnounce();
  const copy = () =>
    navigator.clipboard.writeText(command).then(
      () => announce("Copied."),
      () => announce("The browser does not let the page copy. Select the command instead."),
    );
  return (
    <div class="next">
      <span class="faint">{label}</span>
      <code>{command}</code>
      <button type="button" onClick={copy}>
        Copy
      </button>
      {children}
    </div>
  );
}
