import type { Event } from "../events.ts";
import { openDraft, waitingDraft } from "../lifecycle.ts";
import { planFlag } from "../retry-strategy.ts";
import type { State } from "../state.ts";
import { consult } from "./conversation.ts";
import { conclude, isVerified } from "./verdict.ts";

const NAMES = { discover: "discovery", plan: "plan" };

export function saveDocument({ lifecycle }: State): Event | undefined {
  return lifecycle?.unsaved && { type: "save-started", paper: lifecycle.unsaved.kind };
}

/** Discovery and the plan are two gates, and neither opens by itself. */
export function prepare(state: State): Event | undefined {
  const draft = openDraft(state);
  if (!draft) return undefined;
  if (waitingDraft(state)) {
    if (state.run.settings.yes) return { type: "draft-waived", draft };
    const plan = planFlag(state.run.settings);
    const hints = [`To approve it: pawl approve${plan}`, `To send it back: pawl revise${plan} "what should change"`];
    return conclude(
      "WAITING",
      `The ${NAMES[draft]} awaits your approval.`,
      ...(state.run.settings.byReply ? [] : hints),
    );
  }
  const next = consult(state, draft, (answer) => answer.end === "drafted" && { type: "draft-taken", topic: draft });
  return typeof next === "string" ? { type: "gate-blocked", why: `There is no ${NAMES[draft]}. ${next}` } : next;
}

/** Comes only after the verification and the review. A lesson that cannot be had is no reason to fail the run. */
export function compound(state: State): Event | undefined {
  if (!state.lifecycle || state.lifecycle.lesson || !isVerified(state)) return undefined;
  const next = consult(state, "compound", (answer) =>
    answer.end === "declined"
      ? { type: "compound-skipped", reason: answer.reason }
      : answer.end === "drafted" && { type: "draft-taken", topic: "compound" },
  );
  return typeof next === "string" ? { type: "compound-skipped", reason: next } : next;
}
