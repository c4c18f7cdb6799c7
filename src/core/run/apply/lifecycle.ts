import { type Brief, DRAFTS, type Draft } from "../drafts.ts";
import { waitingDraft } from "../lifecycle.ts";
import type { State } from "../state.ts";
import type { Handlers } from "./handlers.ts";

export const lifecycleEvents: Handlers = {
  "draft-taken"(state) {
    const { lifecycle, conversation } = state;
    endConversation(state);
    if (!lifecycle || conversation?.answer?.end !== "drafted") return;
    const { paper } = conversation.answer;
    lifecycle.unsaved = paper;
    if (paper.kind === "solution") lifecycle.lesson = { path: paper.path };
    else if (paper.kind !== "review") Object.assign(lifecycle[paper.kind], { state: "waiting", isAgents: true });
    if (paper.kind === "discover") lifecycle.size = paper.size;
  },

  "save-ended"({ lifecycle, files, gate, tasks }, { tree }) {
    if (!lifecycle) return;
    if (lifecycle.unsaved?.kind === "plan") {
      lifecycle.unapproved = new Map([...tasks.values()].map(({ id, allow }) => [id, allow]));
    }
    // A solution is no code, so the verification and the review stand.
    if (tree !== files.tree) gate.commitDue = true;
    files.tree = tree;
    lifecycle.unsaved = undefined;
  },

  "draft-waived"({ lifecycle }, { draft }) {
    if (lifecycle) lifecycle[draft].state = "approved";
  },

  "compound-skipped"(state, { reason }) {
    endConversation(state);
    if (state.lifecycle) state.lifecycle.lesson = { skipped: reason };
  },
};

export function takeBrief(state: State, brief: Brief): void {
  const isPlanned = brief.feature === undefined || state.tasks.size > 0;
  const draft = (): Draft => ({ state: isPlanned ? "approved" : "due", isAgents: false, comments: [] });
  // A final gate that passed without the lifecycle had no review after it.
  if (!state.lifecycle) state.checks.green = state.gate.finalAt = undefined;
  state.lifecycle ??= { discover: draft(), plan: draft(), unapproved: new Map(), reviewOwed: false };
  Object.assign(state.lifecycle, brief);
}

/** A plan that is there before any was drafted is a person's own, and needs no gate. */
export function notePlan(state: State): void {
  const { lifecycle } = state;
  if (lifecycle?.plan.state !== "due" || lifecycle.plan.isAgents || state.tasks.size === 0) return;
  for (const draft of DRAFTS) lifecycle[draft].state = "approved";
  state.conversation = undefined;
}

export function answerGate(state: State, comment?: string): void {
  const { lifecycle } = state;
  const draft = waitingDraft(state);
  if (!lifecycle || !draft) return;
  lifecycle[draft].state = comment === undefined ? "approved" : "due";
  if (state.run.ended)
    state.run.conclusion = {
      verdict: "INCOMPLETE",
      reason: "The draft is answered, and the next run goes on from there.",
      hints: [],
    };
  if (comment !== undefined) lifecycle[draft].comments.push(comment);
  else if (draft === "plan") lifecycle.unapproved.clear();
}

function endConversation(state: State): void {
  state.conversation = undefined;
  state.gate.crashes = 0;
}
