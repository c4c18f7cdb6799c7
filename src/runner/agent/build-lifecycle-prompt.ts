import type { Drafted } from "../../core/run/drafts.ts";
import { historyOf } from "../../core/run/retry-strategy.ts";
import { findSolutions } from "../../knowledge/solutions.ts";
import { compoundPrompt, type DraftBrief, discoverPrompt, planPrompt } from "../../prompts/lifecycle.ts";
import type { Background } from "../../prompts/plan.ts";
import type { RunContext } from "../context.ts";

export function draftPrompt({ state, managed, planPaths }: RunContext, draft: Drafted): string {
  const { feature = "" } = state.lifecycle ?? {};
  const comments = state.lifecycle?.[draft].comments ?? [];
  const discovery = managed.textOf(planPaths.discovery) ?? "";
  const brief: DraftBrief = {
    feature,
    solutions: findSolutions(planPaths.root, feature),
    checks: state.checks.list,
    rejected:
      comments.length > 0 ? { comments, text: draft === "plan" ? managed.document.text() : discovery } : undefined,
  };
  return draft === "plan" ? planPrompt(brief, discovery) : discoverPrompt(brief);
}

/** A lesson lies in what went wrong, so that is what the agent is shown. */
export function lessonPrompt({ state, planPaths }: RunContext, background: Background): string {
  const story = [...state.tasks.values()].map((task) =>
    [
      `${task.id} ${task.title}`,
      ...(task.repair ? [`A repair of: ${task.repair.complaint}`] : []),
      ...historyOf(task).map(({ diagnosis }) => `Failed: ${diagnosis.error}`),
      ...(task.note ? [`Done: ${task.note}`] : []),
    ].join("\n"),
  );
  const known = findSolutions(planPaths.root, story.join("\n"), 10).map(({ path }) => path);
  return compoundPrompt(background, story, known);
}
