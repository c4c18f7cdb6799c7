import { PawlError } from "../../core/errors.ts";
import type { Plan } from "../../core/plan.ts";
import { readPlan } from "../../plan/document.ts";
import { readIfPresent } from "../../system/disk.ts";
import type { RunContext } from "../context.ts";
import { outlineOf } from "../start/plan-changes.ts";
import { pinPlan } from "./pins.ts";

const wordsOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
const termsOf = ({ tasks }: Plan) =>
  JSON.stringify(tasks.map(({ id, mark, verify, command }) => [id, mark, verify, command]));

/** A commit hook formats the plan like any other file. That is taken in if it changes only the layout. True if it was. */
export function takeFormattedPlan(context: RunContext): boolean {
  const { managed, planPaths, mask, routeOf } = context;
  const [known, text] = [managed.document, readIfPresent(managed.planFile)];
  if (text === undefined || text === known.text() || wordsOf(text) !== wordsOf(known.text())) return false;
  try {
    const document = readPlan(text, { path: planPaths.address, pinned: known.plan.tasks });
    if (termsOf(document.plan) !== termsOf(known.plan)) return false;
    managed.replacePlan(document);
    const plan = outlineOf(document.plan, mask, routeOf);
    context.record({ type: "plan-read", pin: pinPlan(planPaths, document), plan, isLayout: true });
    return true;
  } catch (error) {
    if (error instanceof PawlError) return false;
    throw error;
  }
}
