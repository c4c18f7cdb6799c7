import { admissionsIn } from "../../admissions.ts";
import { type AgentFailure, type Denial, describeDenial, type Usage } from "../../agent.ts";
import { diagnoseAgent, isCharged } from "../../agent-failures.ts";
import type { Budget } from "../../budget.ts";
import { conversationHolder, conversationOn } from "../attempt.ts";
import type { Answer, CallReport, JobId } from "../events.ts";
import { allowanceFor } from "../in-flight.ts";
import { NO_USAGE } from "../initial.ts";
import { healthAfter } from "../provider-health.ts";
import type { Conversation, State } from "../state.ts";
import { applyCapturedChanges } from "./files.ts";
import type { Handlers } from "./handlers.ts";
import { intentOf } from "./transitions.ts";

export const callEvents: Handlers = {
  "call-started": (state, call) => beginCall(state, call, allowanceFor(state, 1)),

  "session-opened"(state, { session, job, try: number }) {
    const { conversation } = conversationHolder(state, job ?? intentOf(state, "call-started").task, number);
    if (conversation) conversation.session = session;
  },

  "call-ended"(state, event) {
    applyCapturedChanges(state, event);
    const isIdle = state.files.tree === state.active?.base;
    endCall(state, intentOf(state, "call-started"), event, isIdle);
  },
};

type Call = Pick<Conversation, "topic" | "task" | "agent" | "session"> & Pick<JobId, "try">;

/** The call goes on with the conversation on the same matter, if there is one. */
export function beginCall(state: State, { topic, task, agent, session, try: number }: Call, allowance: Budget): void {
  const earlier = conversationOn(state, topic, task, number);
  const used = (session && earlier?.used) || NO_USAGE;
  const calls = (earlier?.calls ?? 0) + 1;
  conversationHolder(state, task, number).conversation = {
    topic,
    task,
    agent,
    session,
    used,
    calls,
    seq: state.seq,
    allowance,
    reminder: earlier?.reminder,
  };
}

/** Counts what a call cost and takes its answer, wherever it ran. `isIdle`: no file changed. */
export function endCall(state: State, call: Partial<JobId>, report: CallReport, isIdle: boolean): void {
  const { usage = NO_USAGE, ms, log } = report;
  const task = state.tasks.get(call.task ?? "");
  const holder = conversationHolder(state, call.task, call.try);
  const { conversation } = holder;
  state.spent = addUsage(state.spent, usage);
  if (!conversation) return;
  Object.assign(conversation, { used: addUsage(conversation.used, usage), log });
  if (task) Object.assign(task, { spent: addUsage(task.spent, usage), ms: task.ms + ms });
  if (task && report.answer.end === "worked") {
    const denials = [...task.denials, ...report.answer.denials];
    task.denials = [...new Map(denials.map((denial) => [describeDenial(denial), denial])).values()];
    const { summary, admissions = admissionsIn(summary) } = report.answer;
    for (const words of admissions) task.admissions.set(words, task.attempts + 1);
  }

  recordAnswer(state, conversation, report.answer, isIdle);
  const { answer } = conversation;
  if (answer?.end === "worked" && "task" in holder)
    Object.assign(holder, { reply: answer, suspicions: answer.suspicions });
}

function recordAnswer(state: State, conversation: Conversation, answer: Answer, isIdle: boolean): void {
  if (answer.end === "interrupted") return;
  // Calls that meet one outage together count as one, and a call that got through before it does not end it.
  const isKnown = (state.agents.get(conversation.agent)?.seq ?? 0) > conversation.seq;
  if (answer.end === "failed" && !isCharged(diagnoseAgent(answer.failure))) {
    recordProviderFailure(state, conversation, answer.failure, isKnown);
    return;
  }
  if (!isKnown) state.agents.delete(conversation.agent);
  const denial = isIdle ? denialIn(answer) : undefined;
  if (!denial) conversation.answer = answer;
  else {
    const reason = `${conversation.agent} was denied ${describeDenial(denial)}, and changed nothing.`;
    state.run.setback = { verdict: "WAITING", reason, hints: [denial.fix] };
    conversation.session = undefined;
  }
}

/** A failure that is not the task's leaves the conversation unanswered, so the same attempt goes on. */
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
  else if (!isKnown) {
    const { agent } = conversation;
    const health = healthAfter(state.agents.get(agent), failure, state.run.settings, state.now);
    state.agents.set(agent, { ...health, seq: state.seq });
  }
}

function denialIn(answer: Answer): Denial | undefined {
  if (answer.end !== "worked") return undefined;
  return answer.signal?.kind === "UNCHANGED" || answer.signal?.kind === "NEEDS" ? undefined : answer.denials[0];
}

export function addUsage(one: Usage, other: Usage): Usage {
  return {
    input: one.input + other.input,
    cached: one.cached + other.cached,
    output: one.output + other.output,
    usd: other.usd === undefined ? one.usd : (one.usd ?? 0) + other.usd,
    ...((one.estimated || other.estimated) && { estimated: true }),
  };
}
