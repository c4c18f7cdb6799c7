import { useContext, useState } from "preact/hooks";
import type { TaskStatus } from "../../core/run/status.ts";
import type { ApiError, DecisionResult, PageDecision } from "../api.ts";
import { requestApi } from "./client.ts";
import { ErrorMessage } from "./marks.tsx";
import { useAnnounce } from "./notice.tsx";
import { CurrentRoute } from "./route.ts";

const WHEN_APPLIED: Record<DecisionResult["uptake"], string> = {
  "live-run": "The run in progress will apply this between attempts.",
  "next-run": "The next run will apply this.",
  done: "",
  needless: "No run is in progress.",
};

function meaningOf(choice: PageDecision): string {
  if (choice.kind === "retry") return `${choice.task} gets fresh attempts.`;
  if (choice.kind === "skip") return `${choice.task} is skipped. Retry undoes that.`;
  return { approve: "Approved.", revise: "Sent back with your comment.", stop: "Asked to stop." }[choice.kind];
}

function useDecision() {
  const { plan } = useContext(CurrentRoute);
  const announce = useAnnounce();
  const [isBusy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<ApiError>();
  async function decide(choice: PageDecision): Promise<boolean> {
    setBusy(true);
    const answer = await requestApi<DecisionResult>(`plans/${plan}/decisions`, {
      method: "POST",
      body: JSON.stringify(choice),
    });
    setBusy(false);
    setRefusal(answer.refusal);
    if (answer.value) announce(`${meaningOf(choice)} ${WHEN_APPLIED[answer.value.uptake]}`);
    return answer.value !== undefined;
  }
  return { decide, isBusy, refusal };
}

interface DecisionFormProps {
  /** The decision that takes a person's words. Enter sends it. */
  typed?: { name: string; label: string; isRequired?: boolean; choice(text: string): PageDecision };
  plain?: { name: string; choice: PageDecision; isMain?: boolean };
}

function DecisionForm({ typed, plain }: DecisionFormProps) {
  const { decide, isBusy, refusal } = useDecision();
  const [text, setText] = useState("");
  async function submit(event: Event) {
    event.preventDefault();
    if (typed && (await decide(typed.choice(text.trim())))) setText("");
  }
  return (
    <form class="decide" onSubmit={submit}>
      {typed && (
        <>
          <input
            aria-label={typed.label}
            placeholder={typed.label}
            required={typed.isRequired}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="submit" class={plain?.isMain ? "" : "main"} disabled={isBusy}>
            {typed.name}
          </button>
        </>
      )}
      {plain && (
        <button type="button" class={plain.isMain ? "main" : ""} disabled={isBusy} onClick={() => decide(plain.choice)}>
          {plain.name}
        </button>
      )}
      <ErrorMessage refusal={refusal} />
    </form>
  );
}

const retryOf = (task: string, label = "A hint for the agent (optional)"): DecisionFormProps["typed"] => ({
  name: "Retry",
  label,
  choice: (hint) => ({ kind: "retry", task, hint: hint || undefined }),
});

export function TaskDecisions({ task: { id, state, block } }: { task: TaskStatus }) {
  const canRetry = (state === "blocked" || state === "skipped") && block?.cause !== "person";
  const canSkip = state === "blocked" || state === "pending";
  if (!canRetry && !canSkip) return null;
  return (
    <DecisionForm
      typed={canRetry ? retryOf(id, block?.cause === "asked" ? "Your answer" : undefined) : undefined}
      plain={canSkip ? { name: "Skip", choice: { kind: "skip", task: id } } : undefined}
    />
  );
}

export const RetryGate = () => <DecisionForm typed={retryOf("gate")} />;

export const Stop = () => <DecisionForm plain={{ name: "Stop", choice: { kind: "stop" } }} />;

export const ApproveOrRevise = () => (
  <DecisionForm
    typed={{
      name: "Send back",
      label: "What should change",
      isRequired: true,
      choice: (comment) => ({ kind: "revise", comment }),
    }}
    plain={{ name: "Approve", choice: { kind: "approve" }, isMain: true }}
  />
);
