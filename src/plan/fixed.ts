import type { Plan } from "../core/plan.ts";
import type { PlanDocument } from "./source.ts";

/** A document with no boxes, which pawl never edits. */
export function fixedDocument(text: string, plan: Pick<Plan, "dialect" | "title" | "tasks">): PlanDocument {
  return {
    plan: { context: "", hasStatus: false, phases: [], acceptance: [], validation: [], warnings: [], ...plan },
    text: () => text,
    apply() {},
    newIds: () => [],
  };
}

/** Stands in for the plan of a full lifecycle, until one is drafted. */
export const unwrittenPlan = (): PlanDocument => fixedDocument("", { dialect: "native", title: "", tasks: [] });
