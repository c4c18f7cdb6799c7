import type { Task } from "../core/run/state.ts";
import { bullets, paragraphs, section } from "./text.ts";
import { failureSection, type WorkBrief } from "./work.ts";

const STANDING_ORDERS = `You are one step of a pipeline, unattended. Nobody can answer a question.
You are judged by the files that you write, and not by your reply.

- Do this step and no other. Leave the files of other steps as they are.
- You may be interrupted and started again, so write each file whole.
- Do not commit, stash, reset, clean or switch branches.
- If you cannot do it, end your reply with the line: PAWL: BLOCKED <what is missing, and where you looked>`;

/** `needed` are the steps that this one follows. */
export function stepPrompt(brief: WorkBrief, prompt: string, needed: Task[]): string {
  const { task, checks } = brief;
  const outputs = (wanted: boolean) =>
    needed
      .filter(({ state }) => (state === "done") === wanted)
      .map(({ id, artifacts = [] }) => `${id}: ${artifacts.join(", ")}`);
  const gaps = bullets(outputs(false));
  return paragraphs(
    STANDING_ORDERS,
    section(`Your step: ${task.id}`, prompt),
    section("Write these files, and leave none empty", bullets(task.artifacts ?? [])),
    section("From earlier steps", bullets(outputs(true))),
    gaps &&
      section(
        "Skipped steps",
        "Their files are missing or stale. Say that they were skipped, and put nothing of your own in their place.",
        gaps,
      ),
    brief.fromPerson,
    section("This must then pass", bullets(checks.map(({ run }) => run))),
    failureSection(brief),
  );
}

export const stepReminder = (missing: string): string =>
  `You have not kept your contract. ${missing} Write what you found now. If you cannot, end with "PAWL: BLOCKED <why>". That is a valid answer, and silence is not.`;
