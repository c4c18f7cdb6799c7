import type { AgentFailure, Denial, Usage } from "../../agent.ts";
import { diagnoseAgent, isCharged } from "../../agent-failures.ts";
import type { Answer, CallReport } from "../events.ts";
import { NO_USAGE } from "../initial.ts";
import { CALLS_PER_OUTAGE, COOL_DOWN_MS, UNKNOWN_RESET_MS } from "../settings.ts";
import type { Conversation, State } from "../state.ts";
import { applyCapturedChanges } from "./files.ts";
import type { Handlers } from "./handlers.ts";

export const callEvents: Handlers = {
  "call-started"(state, call) {
    state.conversation = conversationAfter(state.conversation, call);
  },

  "session-opened"(state, { session, job }) {
    const conversation = job === undefined ? state.conversation : state.tasks.get(job)?.job?.conversation;
    if (conversation) conversation.session = session;
  },

  "call-ended"(state, event) {
    const { conversation } = state;
    applyCapturedChanges(state, event);
    countSpend(state, conversation, event);
    if (!conversation) return;
    recordAnswer(state, conversation, event.answer, {
      isIdle: state.files.tree === state.active?.base,
      isKnown: false,
    });
    takeReply(state, conversation.answer);
  },
};

type Call = Pick<Conversation, "topic" | "task" | "agent" | "session">;

/** The talk that a call belongs to: `before` goes on if it was on the same matter. */
export function conversationAfter(
  before: Conversation | undefined,
  { topic, task, agent, session }: Call,
): Conversation {
  const earlier = before?.topic === topic && before.task === task ? before : undefined;
  const used = (session && earlier?.used) || NO_USAGE;
  return { topic, task, agent, session, used, calls: (earlier?.calls ?? 0) + 1, reminder: earlier?.reminder };
}

export function countSpend(
  state: State,
  conversation: Conversation | undefined,
  { usage = NO_USAGE, ms, log }: CallReport,
): void {
  state.spent = sum(state.spent, usage);
  if (!conversation) return;
  Object.assign(conversation, { used: sum(conversation.used, usage), log });
  const task = state.tasks.get(conversation.task ?? "");
  if (task) Object.assign(task, { spent: sum(task.spent, usage), ms: task.ms + ms });
}

/** `isIdle`: no file changed. `isKnown`: how the agent is faring has just been learnt from another call. */
export function recordAnswer(
  state: State,
  conversation: Conversation,
  answer: Answer,
  facts: { isIdle: boolean; isKnown: boolean },
): void {
  if (answer.end === "interrupted") return;
  if (answer.end === "failed" && !isCharged(diagnoseAgent(answer.failure))) {
    recordProviderFailure(state, conversation, answer.failure, facts.isKnown);
    return;
  }
  if (!facts.isKnown) state.agents.delete(conversation.agent);
  const denial = facts.isIdle ? denialIn(answer) : undefined;
  if (!denial) conversation.answer = answer;
  else {
    const reason = `${conversation.agent} was denied the tool ${denial.tool}, and changed nothing.`;
    state.run.setback = { verdict: "WAITING", reason, hints: [denial.fix] };
    conversation.session = undefined;
  }
}

export function takeReply({ attempt }: State, answer: Answer | undefined): void {
  if (answer?.end === "worked" && attempt) Object.assign(attempt, { reply: answer, suspicions: answer.suspicions });
}

/** A failure that is not the task's leaves the talk unanswered, so the same attempt goes on. */
function recordProviderFailure(
  state: State,
  conversation: Conversation,
  failure: AgentFailure,
  isKnown: boolean,
): void {
  const last = diagnoseAgent(failure);
  if (last.class === "user-correctable") {
    const verdict = failure.kind === "budget" ? "INCOMPLETE" : "WAITING";
    state.run.setback = {
      verdict,
      reason: `${conversation.agent}: ${last.cause}`,
      error: last.error,
      hints: [last.next],
    };
    return;
  }
  // The next call starts a new session, so this cannot repeat.
  if (failure.kind === "session-lost" && conversation.session) conversation.session = undefined;
  else if (!isKnown) backOff(state, conversation.agent, failure);
}

function backOff(state: State, agent: string, failure: AgentFailure): void {
  const last = diagnoseAgent(failure);
  const { outages = 0, limits = 0 } = state.agents.get(agent) ?? {};
  const { backoffMs } = state.run.settings;
  if (failure.kind === "usage-limit") {
    // A reset time that has already passed must not make the loop spin.
    const readyAt = Math.max(failure.retryAt ?? state.now + UNKNOWN_RESET_MS, state.now + backoffMs * 2 ** limits);
    state.agents.set(agent, { outages: 0, limits: limits + 1, readyAt, last, isGuess: failure.retryAt === undefined });
  } else {
    const pause = outages + 1 < CALLS_PER_OUTAGE ? backoffMs * 2 ** outages : COOL_DOWN_MS;
    const readyAt = Math.max(failure.retryAt ?? 0, state.now + pause);
    state.agents.set(agent, { outages: outages + 1, limits, readyAt, last });
  }
}

function denialIn(answer: Answer): Denial | undefined {
  if (answer.end !== "worked") return undefined;
  return answer.signal?.kind === "UNCHANGED" || answer.signal?.kind === "NEEDS" ? undefined : answer.denials[0];
}

function sum(one: Usage, other: Usage): Usage {
  return {
    input: one.input + other.input,
    cached: one.cached + other.cached,
    output: one.output + other.output,
    usd: other.usd === undefined ? one.usd : (one.usd ?? 0) + other.usd,
  };
}
