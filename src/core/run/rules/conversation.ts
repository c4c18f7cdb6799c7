import type { Role } from "../../agent.ts";
import { overBudget, spendOf } from "../../budget.ts";
import { conversationHolder, conversationOn } from "../attempt.ts";
import type { Answer, Event, Topic } from "../events.ts";
import { isPassedOver } from "../provider-health.ts";
import { MAX_CRASHES } from "../settings.ts";
import type { State, Task } from "../state.ts";
import { conclude } from "./verdict.ts";

/** The answer that the conversation on this topic has reached, if it has. */
export const answerTo = (state: State, topic: Topic, task?: Task): Answer | undefined =>
  conversationOn(state, topic, task?.id)?.answer;

/** The next step toward an answer: a call, a wait for an agent, or the end of the run. */
export function ask(state: State, topic: Topic, task?: Task, tryNumber?: number): Event {
  const over = overBudget(state.run.settings, spendOf(state.spent), "The plan");
  if (over) return conclude("INCOMPLETE", over.reason, over.hint);

  const conversation = conversationOn(state, topic, task?.id, tryNumber);
  const agents = candidates(state, topic, task);
  // A session is worth more than the order of preference.
  if (conversation?.session && agents.includes(conversation.agent)) agents.unshift(conversation.agent);
  const failing = agents.flatMap((agent) => {
    const health = state.agents.get(agent);
    return health ? { agent, ...health } : [];
  });
  const [worst] = failing;
  if (worst && failing.length === agents.length && failing.every(({ isGivenUp }) => isGivenUp)) {
    const { cause, error, next } = worst.last;
    return {
      type: "concluded",
      conclusion: { verdict: "INCOMPLETE", reason: `${worst.agent}: ${cause}`, error, hints: [next] },
    };
  }

  const agent =
    agents.find((name) => !isPassedOver(state.agents.get(name), state.now)) ??
    failing.filter(({ isGivenUp }) => !isGivenUp).sort((one, other) => one.readyAt - other.readyAt)[0]?.agent;
  if (agent === undefined) throw new Error(`No agent is set for ${topic}`);
  const health = state.agents.get(agent);
  if (health && health.readyAt > state.now) {
    const reason = health.last.kind === "usage-limit" ? "usage-limit" : "outage";
    return { type: "wait-started", agent, until: health.readyAt, reason };
  }
  return {
    type: "call-started",
    topic,
    task: task?.id,
    agent,
    session: conversation?.agent === agent ? conversation.session : undefined,
  };
}

/** Asks a read-only role about the whole plan, until `take` accepts its answer. Gives the reason if it never does. */
export function consult(state: State, topic: Topic, take: (answer: Answer) => Event | false): Event | string {
  if (state.gate.crashes >= MAX_CRASHES) return `pawl had ${MAX_CRASHES} crashes in a row during this call.`;
  const answer = answerTo(state, topic);
  const next = answer ? take(answer) || remindOnce(state, answer) : ask(state, topic);
  return typeof next === "string" ? `The agent twice gave no usable reply. ${next}` : next;
}

/** A read-only role that gives nothing usable is asked once more. Gives the reason when that has been tried. */
export function remindOnce(state: State, answer: Answer, task?: Task): Event | string {
  const missing =
    answer.end === "void" ? answer.missing : answer.end === "failed" ? `It failed: ${answer.failure.error}` : "";
  const { conversation } = conversationHolder(state, task?.id);
  return conversation?.reminder === undefined ? { type: "contract-missed", task: task?.id, missing } : missing;
}

export const roleFor = (topic: Topic): Role => (topic === "opinion" || topic === "audit" ? "review" : topic);

function candidates(state: State, topic: Topic, task?: Task): string[] {
  const { agents } = state.run.settings;
  if (topic !== "work" || !task) return [...agents[roleFor(topic)]];
  // A pipeline names a step's agent because it wants that one.
  if (task.artifacts && task.agent) return [task.agent];
  const workers = (task.attempts > 0 && agents.retry) || agents.work;
  const all = [...new Set([task.agent ?? [], workers].flat())];
  const shift = task.agentShift % all.length;
  return [...all.slice(shift), ...all.slice(0, shift)];
}
