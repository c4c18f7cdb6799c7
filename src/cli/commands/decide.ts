import { previewDecision } from "../../commands/preview-decision.ts";
import { count } from "../../core/count.ts";
import type { Move } from "../../core/run/decisions.ts";
import type { Decision } from "../../core/run/events.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { describeDecision } from "../../core/run/stale-answer.ts";
import { recordDecision, type Uptake, withdrawDecision } from "../../runner/decisions/record-decision.ts";
import { out } from "../terminal.ts";

const WHEN_APPLIED: Record<Uptake, string> = {
  "live-run": "The run in progress will apply this between attempts.",
  "next-run": "The next run will apply this.",
  done: "The files are changed. `pawl work` goes on from here.",
  needless: "No run is in progress, so there is nothing to stop.",
};

/** What each decision means, and how it is undone. */
const MEANINGS: Record<Decision["kind"], (id: string) => [meaning: string, undo: string]> = {
  retry: (id) => [`${id} gets fresh attempts.`, id === "gate" ? "This cannot be undone." : `To undo: pawl skip ${id}`],
  skip: (id) => [
    `${id} is skipped, and does not count as done. If it was blocked, the verdict stays BLOCKED: to finish without it, delete it from the plan with \`pawl edit\`.`,
    `To undo: pawl retry ${id}`,
  ],
  split: (id) => [`${id} will be split.`, "No command undoes a split, but you can delete its parts with `pawl edit`."],
  restore: (id) => [`The work on ${id} comes back, to be checked.`, `To undo: pawl rewind ${id}`],
  rewind: (id) => [
    `The work of ${id}, and of each task done with it or after it, is removed from your files and unticked. Commits stay.`,
    `To undo: pawl restore ${id}, and then the same for each later task`,
  ],
  approve: () => ["Approved.", "This cannot be undone, but `pawl edit` can still change the plan."],
  revise: () => ["It goes back to the agent, with your comment.", "This cannot be undone."],
  repair: () => ["A repair task will be added.", "To undo: pawl skip, with its id"],
  "set-aside": () => ["Its uncommitted work is set aside.", "The next run brings it back."],
  edit: () => ["The plan is changed.", "To undo: pawl edit"],
  stop: () => ["The run will stop.", "To go on afterwards: pawl work"],
};

export async function decide(decision: Decision, { plan }: { plan?: string }): Promise<void> {
  const uptake = await recordDecision(decision, { plan });
  if (uptake === "needless") out.line(WHEN_APPLIED.needless);
  else showDecision(decision, uptake);
}

export async function preview(move: Move, { plan }: { plan?: string }): Promise<void> {
  const { tasks, files } = await previewDecision(move, { plan });
  for (const { id, title, change } of tasks)
    out.line(["bold", change === "restored" ? "Comes back: " : "Taken out:  "], `${id} ${title}`);
  for (const path of files) out.line(`  ${path}`);
  out.line(`${count(files.length, "file")} would change. This was a dry run: nothing changed.`);
}

export async function withdraw(id: string | undefined, { plan }: { plan?: string }): Promise<void> {
  out.line(`Withdrawn: ${describeDecision(await withdrawDecision(id, { plan }))}`);
}

export function showDecision(decision: Decision, uptake: Uptake): void {
  const [meaning, undo] = MEANINGS[decision.kind]("task" in decision ? shellWord(decision.task) : "");
  out.line(`${meaning} ${WHEN_APPLIED[uptake]}`);
  out.line(["dim", undo]);
}
