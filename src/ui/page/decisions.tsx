import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { GATE } from "../../core/run/decisions.ts";
import type { TaskStatus } from "../../core/run/status.ts";
import { type Action, ActionForm, Button, TextBox, useAction } from "./actions.tsx";
import { PROPOSAL, useDrafts } from "./drafts.tsx";

interface RetryProps {
  action: Action;
  task: string;
  /** The block on show, if there is one. */
  block?: { id: string; isQuestion?: boolean };
  children?: ComponentChildren;
}

function RetryForm({ action, task, block, children }: RetryProps) {
  const [drafts, setDraft] = useDrafts();
  // Words that were typed for one question do not answer the next.
  const { text = "", answers = block?.id } = drafts.get(task) ?? {};
  async function retry() {
    const isSent = await action.decide({ kind: "retry", task, hint: text.trim() || undefined, answers });
    setDraft(task, isSent || !text ? undefined : { text, answers: block?.id });
  }
  return (
    <ActionForm action={action} onSubmit={retry}>
      <TextBox
        label={block?.isQuestion ? "Your answer" : "A hint for the agent (optional)"}
        isRequired={block?.isQuestion}
        text={text}
        onText={(typed) => setDraft(task, typed ? { text: typed, answers } : undefined)}
      />
      <Button name={block?.isQuestion ? "Answer" : "Retry"} isMain />
      {children}
    </ActionForm>
  );
}

export const canRetry = ({ state, block }: TaskStatus): boolean =>
  (state === "blocked" || state === "skipped") && block?.cause !== "person";

export function TaskDecisions({ task, canSplit }: { task: TaskStatus; canSplit?: boolean }) {
  const { id, state, block } = task;
  const action = useAction();
  const isOpen = state === "blocked" || state === "pending";
  const buttons = isOpen && (
    <>
      <Button name="Skip" onClick={() => action.decide({ kind: "skip", task: id, answers: block?.id })} />
      {canSplit && (
        <Button name="Split" onClick={() => action.decide({ kind: "split", task: id, answers: block?.id })} />
      )}
    </>
  );
  if (!canRetry(task)) return buttons ? <ActionForm action={action}>{buttons}</ActionForm> : null;
  return (
    <RetryForm action={action} task={id} block={block}>
      {buttons}
    </RetryForm>
  );
}

export const RetryGate = ({ block }: { block: { id: string } }) => (
  <RetryForm action={useAction()} task={GATE} block={block} />
);

export function Stop() {
  const action = useAction();
  return (
    <ActionForm action={action}>
      <Button name="Stop" onClick={() => action.decide({ kind: "stop" })} />
    </ActionForm>
  );
}

export function Withdraw({ id }: { id: string }) {
  const action = useAction();
  const withdraw = () => action.send(`decisions/${id}`, { method: "DELETE" }, () => "Withdrawn.");
  return (
    <ActionForm action={action}>
      <Button name="Withdraw" onClick={withdraw} />
    </ActionForm>
  );
}

export function Resume({ command, isMain }: { command: string; isMain: boolean }) {
  const action = useAction();
  const resume = () =>
    action.send("resume", { method: "POST", body: JSON.stringify({ command }) }, () => "Started, in the background.");
  return (
    <ActionForm action={action}>
      <Button name="Resume" isMain={isMain} onClick={resume} />
    </ActionForm>
  );
}

/** The page shows a new proposal at once, but its buttons answer the one first shown, until the person has been told. */
export function ApproveOrRevise({ shown }: { shown: string }) {
  const action = useAction();
  const [drafts, setDraft] = useDrafts();
  const { text = "", answers = shown } = drafts.get(PROPOSAL) ?? {};
  const acknowledge = () => setDraft(PROPOSAL, { text, answers: shown });
  useLayoutEffect(() => setDraft(PROPOSAL, { text, answers }), [shown]);
  async function decide(decision: { kind: "approve" } | { kind: "revise"; comment: string }) {
    if (await action.decide({ ...decision, answers })) setDraft(PROPOSAL, undefined);
    else acknowledge();
  }
  return (
    <>
      {answers !== shown && (
        <p class="changed" role="status">
          This has changed since you first saw it. <Button name="I have read it" onClick={acknowledge} />
        </p>
      )}
      <ActionForm action={action} onSubmit={() => decide({ kind: "revise", comment: text.trim() })}>
        <TextBox
          label="What should change"
          isRequired
          text={text}
          onText={(typed) => setDraft(PROPOSAL, { text: typed, answers })}
        />
        <Button name="Send back" />
        <Button name="Approve" isMain onClick={() => decide({ kind: "approve" })} />
      </ActionForm>
    </>
  );
}
