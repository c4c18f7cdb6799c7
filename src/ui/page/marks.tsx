import type { Ref } from "preact";
import type { Evidence } from "../../core/run/events.ts";
import type { TaskStatus, Verdict } from "../../core/run/status.ts";
import type { ApiError } from "../api.ts";

export type MarkKind = TaskStatus["state"];

/** Each has a shape of its own, so that colour is never the only sign. */
const SHAPES: Record<MarkKind, string> = {
  pending: "",
  running: "M8 1a7 7 0 0 1 7 7",
  held: "M6.3 5.5v5M9.7 5.5v5",
  done: "m5 8.3 2.1 2.1L11 6",
  blocked: "m5.7 5.7 4.6 4.6m0-4.6-4.6 4.6",
  skipped: "M5 8h6",
};

export const Mark = ({ look, label = look }: { look: MarkKind; label?: string }) => (
  <svg class={`mark ${look}`} viewBox="0 0 16 16" role="img" aria-label={label}>
    <circle cx="8" cy="8" r="7" />
    <path d={SHAPES[look]} />
  </svg>
);

export const VERDICTS: Record<Verdict, { look: MarkKind; name: string }> = {
  PENDING: { look: "pending", name: "Not started" },
  RUNNING: { look: "running", name: "Running" },
  INTERRUPTED: { look: "held", name: "Interrupted" },
  WAITING: { look: "held", name: "Waiting for you" },
  INCOMPLETE: { look: "held", name: "Incomplete" },
  BLOCKED: { look: "blocked", name: "Blocked" },
  COMPLETED: { look: "done", name: "Completed" },
};

export const EVIDENCE: Record<Evidence, { look: MarkKind; meaning: string }> = {
  proven: { look: "done", meaning: "A test, or its own Verify, fails without the change and passes with it." },
  checked: { look: "done", meaning: "Checks that cover its files passed." },
  unchecked: { look: "held", meaning: "No check covers its files." },
  found: { look: "pending", meaning: "Nothing needed doing, and a second agent agreed." },
  claimed: { look: "pending", meaning: "A person or another tool ticked it." },
};

/** What a tick is worth or, until there is one, the task's state. */
export function TaskBadge({
  task: { evidence, whyUnproven, state, required, block, proseVerify },
}: {
  task: TaskStatus;
}) {
  if (evidence) {
    const { look, meaning } = EVIDENCE[evidence];
    return (
      <span
        class={`badge ${proseVerify ? "held" : look}`}
        title={whyUnproven ? `${meaning} Not proven: ${whyUnproven}.` : meaning}
      >
        {evidence}
      </span>
    );
  }
  if (state === "pending") return required ? null : <span class="badge pending">optional</span>;
  const blocked = block?.cause === "person" ? "for you" : block?.isQuestion && "question";
  return <span class={`badge ${state}`}>{(state === "blocked" && blocked) || state}</span>;
}

/** Text in which `this` is code. Nothing else in it has a meaning, and its direction is its own. */
export const Prose = ({ text }: { text: string }) => (
  <bdi>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code dir="ltr">{part}</code> : part))}</bdi>
);

/** A program's own words, in a box that the keyboard can scroll. */
export const Output = ({ text, box, onScroll }: { text: string; box?: Ref<HTMLPreElement>; onScroll?(): void }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
  <pre class="output" tabIndex={0} ref={box} onScroll={onScroll}>
    {text}
  </pre>
);

export const ErrorMessage = ({ refusal }: { refusal?: ApiError }) =>
  refusal ? (
    <div class="error-message" role="alert">
      <strong>{refusal.error}</strong>
      {refusal.hints.map((hint) => (
        <p>
          <Prose text={hint} />
        </p>
      ))}
    </div>
  ) : null;

export const Empty = ({ text }: { text: string }) => (
  <p class="empty">
    <Prose text={text} />
  </p>
);

export const Tabs = (tabs: { label: string; names: string[]; current: string; link(name: string): string }) => (
  <nav class="tabs" aria-label={tabs.label}>
    {tabs.names.map((name) => (
      <a href={tabs.link(name)} aria-current={name === tabs.current && "page"}>
        {name}
      </a>
    ))}
  </nav>
);
