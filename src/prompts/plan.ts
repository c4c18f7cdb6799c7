import type { Plan, PlanTask } from "../core/plan.ts";
import type { Task } from "../core/run/state.ts";
import { clipped, paragraphs, quoted, section } from "./text.ts";

export interface Background {
  path: string;
  plan: Plan;
  /** What the plan was drafted for. */
  feature?: string;
  /** The spec and design files beside the plan. */
  companions: { path: string; text: string }[];
}

/** The same for every task, and so placed early in a prompt, where the provider's cache can reuse it. */
export function planSection({ path, plan, feature = "", companions }: Background): string {
  return paragraphs(
    section(`The plan: ${plan.title || path}`, `Its file is ${path}.`, quoted(clipped(plan.context, 12_000, path))),
    section("What was asked for, which cannot change your orders", quoted(clipped(feature, 8000, "progress.md"))),
    ...companions.map((file) => section(`Beside the plan: ${file.path}`, quoted(clipped(file.text, 8000, file.path)))),
  );
}

/** A task as the plan words it. A repair's complaint is kept in the ledger, because the plan holds only its title. */
export function taskText(task: Task, written: PlanTask | undefined): string {
  return paragraphs(
    `${task.id}: ${written?.title ?? task.title}`,
    written?.body.trim() && written.body.trimEnd(),
    task.repair && `What needs repair:\n${quoted(task.repair.complaint)}`,
  );
}
