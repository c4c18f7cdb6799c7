import { confirm, isCancel, select, text } from "@clack/prompts";
import type { Decision } from "../core/run/events.ts";
import type { TaskStatus } from "../core/run/status.ts";
import { plain } from "./terminal.ts";

/** Each question gives nothing when the person cancels it. */
const answered = <Answer>(answer: Answer | symbol) => (isCancel(answer) ? undefined : (answer as Answer));

const required = (message: string) => (answer?: string) => (answer?.trim() ? undefined : message);

export async function askWhichPlan(candidates: string[]): Promise<string | undefined> {
  const options = candidates.map((value) => ({ value, label: plain(value) }));
  return answered<string>(await select({ message: "Which plan?", options }));
}

export async function askAboutEarlierTasks(from: string, ids: string[]): Promise<"leave" | "first" | undefined> {
  const listed = `${ids.slice(0, 8).join(", ")}${ids.length > 8 ? ", …" : ""}`;
  const options = [
    { value: "leave" as const, label: plain(`Leave them, and start at ${from}`) },
    { value: "first" as const, label: "Do them first" },
  ];
  return answered<"leave" | "first">(
    await select({ message: plain(`Earlier tasks are still open: ${listed}`), options }),
  );
}

export async function askToAddBoxes(problem: string): Promise<boolean> {
  return answered<boolean>(await confirm({ message: plain(`${problem} Add a box to each step?`) })) ?? false;
}

export async function askToRemove(): Promise<boolean> {
  return answered<boolean>(await confirm({ message: "Remove it?", initialValue: false })) ?? false;
}

export async function askAboutBlocker(
  { id, title, artifacts, block }: TaskStatus,
  signal: AbortSignal,
): Promise<Decision | undefined> {
  const options = [
    { value: "retry", label: block?.isQuestion ? "Answer it" : "Retry it, with a hint" },
    ...(artifacts ? [] : [{ value: "split", label: "Split it into smaller tasks" }]),
    { value: "skip", label: "Skip it" },
    { value: "stop", label: "Stop here" },
  ];
  const kind = answered<string>(
    await select({ message: plain(`${id} ${title} is blocked.`), options, initialValue: "stop", signal }),
  );
  if (kind === "skip" || kind === "split") return { kind, task: id, answers: block?.id };
  if (kind !== "retry") return undefined;
  const hint = await (block?.isQuestion
    ? text({ message: plain(block.reason), validate: required("Give an answer."), signal })
    : text({ message: "What should the agent do differently, or leave out?", signal }));
  return isCancel(hint) ? undefined : { kind, task: id, hint: hint || undefined, answers: block?.id };
}

export async function askForApproval(stage: string, signal: AbortSignal): Promise<Decision | "edit" | undefined> {
  const options = [
    { value: "approve", label: "Approve it" },
    { value: "revise", label: "Send it back with a comment" },
    { value: "edit", label: "Edit it" },
    { value: "stop", label: "Decide later" },
  ];
  const kind = answered<string>(
    await select({ message: `The ${stage} is ready.`, options, initialValue: "stop", signal }),
  );
  if (kind !== "revise") return kind === "approve" ? { kind } : kind === "edit" ? kind : undefined;
  const comment = await text({ message: "What should change?", validate: required("Say what should change."), signal });
  return isCancel(comment) ? undefined : { kind, comment };
}
