import { count } from "../../core/count.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import type { PlanView } from "../api.ts";
import { ApproveOrRevise, RetryGate, TaskDecisions } from "./decisions.tsx";
import { dependentsOf } from "./dependents.ts";
import { Output, Prose, TaskBadge } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { useTaskLink } from "./route.ts";

/** What needs a person: first what they can answer here, then what they should know. */
export function NeedsYou({ view: { status, proposal, blockedGate, doubts } }: { view: PlanView }) {
  const blocked = status.tasks.filter(({ block }) => block);
  const [shown, pager] = usePagination(blocked, 5, "blocked tasks");
  if (!proposal && !blockedGate && blocked.length + doubts.length === 0) return null;
  return (
    <section class="attention" aria-label="Needs you">
      <div class="toolbar">
        <h2>Needs you</h2>
        {pager}
      </div>
      {proposal && (
        <article class="card held">
          <h3>
            Approve the {proposal.stage} <span class="faint">{proposal.path}</span>
          </h3>
          <Output text={proposal.text} />
          <ApproveOrRevise />
        </article>
      )}
      {blockedGate && (
        <article class="card blocked">
          <h3>A gate is blocked</h3>
          <p>{blockedGate}</p>
          <RetryGate />
        </article>
      )}
      {shown.map((task) => (
        <Blocker key={task.id} task={task} holdsUp={dependentsOf([task], status.tasks).size} />
      ))}
      {doubts.map((doubt) => (
        <AttentionCard key={doubt.heading} {...doubt} />
      ))}
    </section>
  );
}

function Blocker({ task, holdsUp }: { task: TaskStatus; holdsUp: number }) {
  const linkOf = useTaskLink();
  const error = task.block?.errors.at(-1);
  return (
    <article class={`card ${task.state}`} aria-label={task.id}>
      <h3>
        <a {...linkOf(task.id)}>
          <span class="id">{task.id}</span> <Prose text={task.title} />
        </a>
        <TaskBadge task={task} />
      </h3>
      <p>
        <Prose text={task.block?.reason ?? ""} />
        {holdsUp > 0 && <span class="faint"> It holds up {count(holdsUp, "task")}.</span>}
      </p>
      {error && <Output text={error} />}
      <TaskDecisions task={task} />
    </article>
  );
}

function AttentionCard({ heading, items }: PlanView["doubts"][number]) {
  const [shown, pager] = usePagination(items, 20, "items");
  return (
    <details class="card held" open={items.length <= 3}>
      <summary>
        {heading} <span class="badge held">{items.length}</span>
      </summary>
      <ul>
        {shown.map((item) => (
          <li>
            <Prose text={item} />
          </li>
        ))}
      </ul>
      {pager}
    </details>
  );
}
