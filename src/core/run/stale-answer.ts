import { GATE } from "./decisions.ts";
import type { Decision } from "./events.ts";
import type { Status } from "./status.ts";

/** Why a decision no longer answers what its person was shown, if it does not. The first answer wins. */
export function staleAnswer(status: Status, decision: Decision): string | undefined {
  const { answers } = decision;
  const id = "task" in decision ? decision.task : undefined;
  const earlier = status.pendingDecisions.findLast(
    ({ decision: other }) => "task" in other && other.task === id,
  )?.decision;
  const answered = earlier && `${id} is already answered: ${describeDecision(earlier)}`;
  if (answers === undefined) {
    // A command names nothing, but a second answer to a question is plainly one.
    const isSecond =
      decision.kind === "retry" && decision.hint && earlier?.kind === "retry" && earlier.answers?.endsWith("?");
    return isSecond ? answered : undefined;
  }
  if (decision.kind === "approve" || decision.kind === "revise") {
    if (status.gate?.id === answers) return undefined;
    return status.gate
      ? `A ${status.gate.stage} that you have not seen is waiting now. Read it, and decide again.`
      : "That draft is already answered.";
  }
  const task = status.tasks.find((each) => each.id === id);
  const block = task ? task.block : id === GATE ? status.blockedGate : undefined;
  if (block?.id === answers) return undefined;
  if (answered) return answered;
  return block
    ? `${id} has changed since you saw it: ${block.reason}`
    : `${id} is already answered, and is no longer blocked.`;
}

export function describeDecision(decision: Decision): string {
  const words = "hint" in decision ? decision.hint : "comment" in decision ? decision.comment : undefined;
  return [decision.kind, "task" in decision && decision.task, words && JSON.stringify(words)].filter(Boolean).join(" ");
}
