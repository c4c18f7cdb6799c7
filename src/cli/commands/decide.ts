import { otherWaitingPlans } from "../../commands/other-plans.ts";
import { previewDecision } from "../../commands/preview-decision.ts";
import { stopRun } from "../../commands/stop.ts";
import { count } from "../../core/count.ts";
import { PawlError } from "../../core/errors.ts";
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
const MEANINGS: Record<Decision["kind"], (id: string, planFlag: string) => [meaning: string, undo: string]> = {
  retry: (id, planFlag) => [
    `${id} gets fresh attempts.`,
    id === "gate" ? "This cannot be undone." : `To undo: pawl skip ${id}${planFlag}`,
  ],
  skip: (id, planFlag) => [
    `${id} is skipped, and does not count as done. If it was blocked, the verdict stays BLOCKED: to finish without it, delete it from the plan with \`pawl edit\`.`,
    `To undo: pawl retry ${id}${planFlag}`,
  ],
  split: (id) => [`${id} will be split.`, "No command undoes a split, but you can delete its parts with `pawl edit`."],
  restore: (id, planFlag) => [`The work on ${id} comes back, to be checked.`, `To undo: pawl rewind ${id}${planFlag}`],
  rewind: (id, planFlag) => [
    `The work of ${id}, and of each task done with it or after it, is removed from your files and unticked. Commits stay.`,
    `To undo: pawl restore ${id}${planFlag}, and then the same for each later task`,
  ],
  approve: () => ["Approved.", "This cannot be undone, but `pawl edit` can still change the plan."],
  revise: () => ["It goes back to the agent, with your comment.", "This cannot be undone."],
  repair: () => ["A repair task will be added.", "To undo: pawl skip, with its id"],
  "set-aside": () => ["Its uncommitted work is set aside.", "The next run brings it back."],
  edit: () => ["The plan is changed.", "To undo: pawl edit"],
  stop: () => ["The run will stop.", "To go on afterwards: pawl work"],
};

export async function decide(decision: Decision, { plan }: { plan?: string }): Promise<void> {
  const recorded = decision.kind === "stop" ? stopRun({ plan }) : recordDecision(decision, { plan });
  const uptake = await recorded.catch(suggestingOtherPlans(plan));
  if (uptake === "needless") out.line(WHEN_APPLIED.needless);
  else showDecision(decision, uptake, plan);
}

export async function preview(move: Move, { plan }: { plan?: string }): Promise<void> {
  const { tasks, files } = await previewDecision(move, { plan }).catch(suggestingOtherPlans(plan));
  for (const { id, title, change } of tasks)
    out.line(["bold", change === "restored" ? "Comes back: " : "Taken out:  "], `${id} ${title}`);
  for (const path of files) out.line(`  ${path}`);
  out.line(`${count(files.length, "file")} would change. This was a dry run: nothing changed.`);
}

export async function withdraw(id: string | undefined, { plan }: { plan?: string }): Promise<void> {
  const withdrawn = await withdrawDecision(id, { plan }).catch(suggestingOtherPlans(plan));
  out.line(`Withdrawn: ${describeDecision(withdrawn)}`);
}

/** A decision that the latest plan refuses may have been meant for another. */
const suggestingOtherPlans =
  (plan: string | undefined) =>
  async (error: unknown): Promise<never> => {
    if (!(error instanceof PawlError) || error.kind !== "usage") throw error;
    const flags = (await otherWaitingPlans({ plan })).map((other) => `--plan ${shellWord(other)}`);
    if (flags.length === 0) throw error;
    const hint = `This went to the plan that ran last. For another, add ${flags.join(" or ")}`;
    throw new PawlError("usage", error.message, hint, ...error.hints);
  };

export function showDecision(decision: Decision, uptake: Uptake, plan?: string): void {
  const id = "task" in decision ? shellWord(decision.task) : "";
  const [meaning, undo] = MEANINGS[decision.kind](id, plan === undefined ? "" : ` --plan ${shellWord(plan)}`);
  out.line(`${meaning} ${WHEN_APPLIED[uptake]}`);
  out.line(["dim", undo]);
}
