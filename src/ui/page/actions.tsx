import type { ComponentChildren } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { ApiError, DecisionResult, PageDecision } from "../api.ts";
import { requestApi } from "./client.ts";
import { ErrorMessage } from "./marks.tsx";
import { useAnnounce } from "./notice.tsx";
import { CurrentRoute } from "./route.ts";

const WHEN_APPLIED: Record<DecisionResult["uptake"], string> = {
  "live-run": "The run in progress will apply this between attempts.",
  "next-run": "The next run will apply this.",
  done: "The files are changed.",
  needless: "No run is in progress.",
};

const MEANINGS: Record<PageDecision["kind"], (task: string) => string> = {
  retry: (task) => `${task} gets fresh attempts.`,
  skip: (task) => `${task} is skipped, and does not count as done. Retry undoes that.`,
  split: (task) => `${task} will be split into smaller tasks.`,
  restore: (task) => `The work on ${task} comes back, to be checked.`,
  rewind: (task) => `${task} is rewound. Restore undoes that.`,
  approve: () => "Approved.",
  revise: () => "Sent back with your comment.",
  stop: () => "Asked to stop.",
};

export type Action = ReturnType<typeof useAction>;

/** Sends one request at a time, about the plan or the epic on show. Each function says whether it was accepted. */
export function useAction() {
  const { plan, epic } = useContext(CurrentRoute);
  const announce = useAnnounce();
  const [isBusy, setBusy] = useState(false);
  // A second press can come before the buttons are drawn as disabled.
  const isSending = useRef(false);
  const [refusal, setRefusal] = useState<ApiError>();

  async function send<Value>(path: string, init: RequestInit, words: (value: Value) => string): Promise<boolean> {
    if (isSending.current) return false;
    isSending.current = true;
    setBusy(true);
    const answer = await requestApi<Value>(`${plan ? `plans/${plan}` : `epics/${epic}`}/${path}`, init);
    isSending.current = false;
    setBusy(false);
    setRefusal(answer.refusal);
    // A refusal is announced too, since it often means that this form is about to go.
    announce(answer.value ? words(answer.value) : (answer.refusal?.error ?? ""));
    return answer.value !== undefined;
  }

  const decide = (decision: PageDecision) =>
    send<DecisionResult>("decisions", { method: "POST", body: JSON.stringify(decision) }, ({ uptake }) =>
      [MEANINGS[decision.kind]("task" in decision ? decision.task : ""), WHEN_APPLIED[uptake]].join(" "),
    );
  return { send, decide, isBusy, refusal };
}

/** A form of buttons. They ignore the second click of a double one, because the first may have put others under the pointer. */
export function ActionForm(props: { action: Action; onSubmit?(): void; children: ComponentChildren }) {
  const { action, onSubmit, children } = props;
  function ignoreSecondClick(event: MouseEvent) {
    if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  function submit(event: Event) {
    event.preventDefault();
    onSubmit?.();
  }
  return (
    <form class="decide" onSubmit={submit} onClickCapture={ignoreSecondClick}>
      <fieldset disabled={action.isBusy}>{children}</fieldset>
      <ErrorMessage refusal={action.refusal} />
    </form>
  );
}

export const Button = ({ name, isMain, onClick }: { name: string; isMain?: boolean; onClick?(): unknown }) => (
  <button type={onClick ? "button" : "submit"} class={isMain ? "main" : ""} onClick={onClick}>
    {name}
  </button>
);

/** Enter sends it, and Shift-Enter starts a new line. */
export function TextBox(props: { label: string; text: string; isRequired?: boolean; onText(text: string): void }) {
  const { label, text, isRequired, onText } = props;
  return (
    <textarea
      aria-label={label}
      placeholder={label}
      required={isRequired}
      rows={Math.min(10, text.split("\n").length)}
      value={text}
      onInput={({ currentTarget }) => onText(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        event.currentTarget.form?.requestSubmit();
      }}
    />
  );
}
