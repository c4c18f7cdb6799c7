import { count } from "../../core/count.ts";
import { GATE } from "../../core/run/decisions.ts";
import { describeDecision } from "../../core/run/stale-answer.ts";
import type { Status, TaskStatus } from "../../core/run/status.ts";
import type { PlanView } from "../api.ts";
import { Button } from "./actions.tsx";
import { ApproveOrRevise, canRetry, RetryGate, TaskDecisions, Withdraw } from "./decisions.tsx";
import { dependentsOf } from "./dependents.ts";
import { PROPOSAL, useDrafts } from "./drafts.tsx";
import { Output, Prose, TaskBadge } from "./marks.tsx";
import { usePagination } from "./pagination.tsx";
import { useTaskLink } from "./route.ts";

/** What needs a person: first what they can answer here, then what they should know. */
export function NeedsYou({ view: { status, proposal, doubts } }: { view: PlanView }) {
  const { tasks, gate, blockedGate, pendingDecisions } = status;
  const blocked = tasks.filter(({ block }) => block);
  const [shown, pager] = usePagination(blocked, 5, "blocked tasks");
  const [drafts, setDraft] = useDrafts();
  const overtaken = [...drafts].filter(([subject, { text }]) => text && !awaitsAnswer(status, subject));
  const cards = blocked.length + doubts.length + pendingDecisions.length + overtaken.length;
  if (!gate && !blockedGate && cards === 0) return null;
  return (
    <section class="attention" aria-label="Needs you">
      <div class="toolbar">
        <h2>Needs you</h2>
        {pager}
      </div>
      {overtaken.map(([subject, { text }]) => (
        <article key={subject} class="card held" aria-live="polite">
          <h3>
            {subject || "The draft"} is already answered, so this was not sent
            <Button name="Dismiss" onClick={() => setDraft(subject, undefined)} />
          </h3>
          <Output text={text} />
        </article>
      ))}
      {gate && proposal && (
        <article class="card held proposal">
          <h3>
            Approve the {proposal.stage} <span class="faint">{proposal.path}</span>
          </h3>
          <Output text={proposal.text} />
          <ApproveOrRevise shown={gate.id} />
        </article>
      )}
      {blockedGate && (
        <article class="card blocked">
          <h3>A gate is blocked</h3>
          <p>{blockedGate.reason}</p>
          <RetryGate block={blockedGate} />
        </article>
      )}
      {shown.map((task) => (
        <Blocker key={task.id} task={task} holdsUp={dependentsOf([task], tasks).size} />
      ))}
      {pendingDecisions.length > 0 && (
        <article class="card pending" aria-label="Waiting decisions">
          <h3>Decided, and waiting for a run to apply</h3>
          {pendingDecisions.map(({ id, decision }) => (
            <div key={id} class="waiting">
              <bdi>{describeDecision(decision)}</bdi>
              <Withdraw id={id} />
            </div>
          ))}
        </article>
      )}
      {doubts.map((doubt) => (
        <AttentionCard key={doubt.heading} {...doubt} />
      ))}
    </section>
  );
}

function awaitsAnswer({ gate, blockedGate, tasks }: Status, subject: string): boolean {
  const task = tasks.find(({ id }) => id === subject);
  return task ? canRetry(task) : Boolean((subject === PROPOSAL && gate) || (subject === GATE && blockedGate));
}

function Blocker({ task, holdsUp }: { task: TaskStatus; holdsUp: number }) {
  const linkOf = useTaskLink();
  const { reason = "", isQuestion, said, errors = [] } = task.block ?? {};
  const words = (isQuestion && said) || errors.at(-1);
  return (
    <article class={`card ${task.state}`} aria-label={task.id}>
      <h3>
        <a {...linkOf(task.id)}>
          <span class="id">{task.id}</span> <Prose text={task.title} />
        </a>
        <TaskBadge task={task} />
      </h3>
      <p>
        <Prose text={reason} />
        {holdsUp > 0 && <span class="faint"> It holds up {count(holdsUp, "task")}.</span>}
      </p>
      {words && <Output text={words} />}
      {task.state === "skipped" && (
        <p class="faint">
          A skip does not clear a block, so the verdict stays Blocked. To finish, retry the task, do it yourself and
          tick its box, or delete it from the plan.
        </p>
      )}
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
        {shown.map((item) => {
          // An id at the start must not set the direction of the title after it.
          const [id = ""] = /^[\w#.-]+:? /.exec(item) ?? [];
          return (
            <li>
              {id}
              <Prose text={item.slice(id.length)} />
            </li>
          );
        })}
      </ul>
      {pager}
    </details>
  );
}
