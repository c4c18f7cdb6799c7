import { currentAttempt, remindersOf } from "../attempt.ts";
import type { Handlers } from "./handlers.ts";

export const proofEvents: Handlers = {
  "proof-ended"(state, { report }) {
    const outcome = currentAttempt(state)?.outcome;
    if (outcome) outcome.proof = report;
  },

  "proof-missed"(state, { missing }) {
    const attempt = currentAttempt(state);
    if (!attempt) return;
    remindersOf(attempt).missedProof = true;
    attempt.reply = attempt.outcome = undefined;
    if (attempt.conversation) Object.assign(attempt.conversation, { reminder: missing, answer: undefined });
  },
};
