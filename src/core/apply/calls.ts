import type { AgentFailure, Denial, Usage } from "../agent.ts";
import { diagnoseAgent, isCharged } from "../agent-failures.ts";
import type { Handlers } from "../apply.ts";
import type { Answer } from "../events.ts";
import { NO_USAGE } from "../initial.ts";
import type { State, Talk } from "../state.ts";
import { CALLS_PER_OUTAGE, COOL_DOWN_MS, UNKNOWN_RESET_MS } from "../terms.ts";
import { noteAftermath } from "./files.ts";

export const callEvents: Handlers = {
  "call-started"(state, { topic, task, agent, session }) {
    const earlier = state.talk?.topic === topic && state.talk.task === task ? state.talk : undefined;
    const used = (session && earlier?.used) || NO_USAGE;
    state.talk = { topic, task, agent, session, used, calls: (earlier?.calls ?? 0) + 1, reminder: earlier?.reminder };
  },

  "session-opened"(state, { session }) {
    if (state.talk) state.talk.session = session;
  },

  "call-ended"(state, event) {
    const { talk } = state;
    const { answer, usage = NO_USAGE } = event;
    noteAftermath(state, event);
    state.spent = sum(state.spent, usage);
    if (!talk) return;
    talk.used = sum(talk.used, usage);
    talk.log = event.log;
    const task = state.tasks.get(talk.task ?? "");
    if (task) Object.assign(task, { spent: sum(task.spent, usage), ms: task.ms + event.ms });

    if (answer.end === "interrupted") return;
    if (answer.end === "failed" && !isCharged(diagnoseAgent(answer.failure)))
      return absorb(state, talk, answer.failure);
    state.agents.delete(talk.agent);
    const denial = deniedAndIdle(state, answer);
    if (denial) {
      const reason = `${talk.agent} was denied the tool ${denial.tool}, and changed nothing.`;
      state.run.setback = { verdict: "WAITING", reason, hints: [denial.fix] };
      talk.session = undefined;
      return;
    }
    talk.answer = answer;
    if (answer.end === "worked" && state.attempt)
      Object.assign(state.attempt, { reply: answer, suspicions: answer.suspicions });
  },
};

/** A failure that is not the task's leaves the talk unanswered, so the same attempt goes on. */
function absorb(state: State, talk: Talk, failure: AgentFailure): void {
  const last = diagnoseAgent(failure);
  if (last.class === "user-correctable") {
    const verdict = failure.kind === "budget" ? "INCOMPLETE" : "WAITING";
    state.run.setback = { verdict, reason: `${talk.agent}: ${last.cause}`, error: last.error, hints: [last.next] };
    return;
  }
  if (failure.kind === "session-lost") talk.session = undefined;

  const { outages = 0, limits = 0 } = state.agents.get(talk.agent) ?? {};
  const { backoffMs } = state.run.terms;
  if (failure.kind === "usage-limit") {
    // A reset time that has already passed must not make the loop spin.
    const readyAt = Math.max(failure.retryAt ?? state.now + UNKNOWN_RESET_MS, state.now + backoffMs * 2 ** limits);
    state.agents.set(talk.agent, { outages: 0, limits: limits + 1, readyAt, last });
  } else {
    const pause = outages + 1 < CALLS_PER_OUTAGE ? backoffMs * 2 ** outages : COOL_DOWN_MS;
    const readyAt = Math.max(failure.retryAt ?? 0, state.now + pause);
    state.agents.set(talk.agent, { outages: outages + 1, limits, readyAt, last });
  }
}

function deniedAndIdle(state: State, answer: Answer): Denial | undefined {
  if (answer.end !== "worked" || state.files.tree !== state.active?.base) return undefined;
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
