import { count } from "../../count.ts";
import { isNothingChecked } from "../coverage.ts";
import type { Ending, Event } from "../events.ts";
import { describeKnown } from "../known-failures.ts";
import { isBlocker, isFinalGateGreen, isSettled } from "../schedule.ts";
import type { State } from "../state.ts";

export const conclude = (verdict: Ending, reason: string, ...hints: string[]): Event => ({
  type: "concluded",
  conclusion: { verdict, reason, hints },
});

/** When no rule has anything left to do. */
export function giveVerdict(state: State): Event {
  if (isVerified(state)) return conclude("COMPLETED", completion(state));
  const tasks = [...state.tasks.values()];
  const blocked = tasks.filter(({ block }) => block).map(({ id }) => id);
  if (blocked.length === 0) {
    const open = tasks.filter((task) => !isSettled(task)).map(({ id }) => id);
    return conclude("INCOMPLETE", `Left open by --from: ${some(open)}.`, "Run again without --from to do them.");
  }
  const { blockers } = state.run.settings;
  const isAtLimit = tasks.filter(isBlocker).length >= blockers && tasks.some((task) => task.state === "pending");
  const hints = isAtLimit
    ? [`No more tasks start at ${blockers} blocked. Clear some, or give a higher --max-blockers.`]
    : [];
  const skipped = tasks.filter((task) => task.block && task.state === "skipped").map(({ id }) => id);
  if (skipped.length > 0) {
    hints.push(
      `A skip does not clear a block. To finish without ${some(skipped)}, delete that from the plan: pawl edit`,
    );
  }
  if (!isFinalGateGreen(state)) hints.push("The final checks wait until you have decided on those.");
  return conclude("BLOCKED", `Not done: ${some(blocked)}.`, ...hints);
}

function completion(state: State): string {
  if (isNothingChecked(state, state.tasks.values())) {
    return "Every required task is done, but nothing was checked: no check covers the work.";
  }
  const known = state.run.settings.knownRed ? describeKnown(state).length : 0;
  return `Every required task is done, and the final gate passed${known > 0 ? `, apart from ${count(known, "old failure")}` : ""}.`;
}

/** Every required task done, no blocker, and a final gate that passed after the last edit. */
export function isVerified(state: State): boolean {
  const { tasks, gate } = state;
  const isClear = !gate.blocked && !gate.rejection && gate.complaints.length === 0;
  return isFinalGateGreen(state) && isClear && [...tasks.values()].every(isSettled);
}

const some = (ids: string[]) =>
  ids.length > 8 ? `${ids.slice(0, 8).join(", ")} and ${ids.length - 8} more` : ids.join(", ");
