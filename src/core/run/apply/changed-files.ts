import type { CheckResult } from "../../checks.ts";
import { pointsOutward } from "../../failure.ts";
import type { CheckRequest, EventOf } from "../events.ts";
import { isExcused } from "../known-failures.ts";
import { taskOf } from "../schedule.ts";
import type { State } from "../state.ts";
import { reopen } from "./transitions.ts";

/**
 * A pass says nothing of a file that changed under it, so the checks run once more. What changes again, or changed the
 * last time too, is written by a check or a service, and stays out of commits.
 */
export function mustRunAgain(
  state: State,
  request: CheckRequest,
  { edited = [], results = [] }: EventOf<"check-ended">,
): boolean {
  const { files } = state;
  const judgesWork = request.purpose === "task" || request.purpose === "gate";
  const isRed = results.some((result) => result.status === "failed" && !isExcused(state, request, result));
  const known = new Set(files.unchecked);
  files.isRerun = judgesWork && !isRed && !files.isRerun && edited.some((path) => !known.has(path));
  const isPass = !isRed && (judgesWork || request.purpose === "baseline");
  files.unchecked = isPass ? edited : [...new Set([...known, ...edited])];
  return files.isRerun;
}

/** A blocked task gets fresh attempts if its check now passes, or fails in another way that is not the machine's. */
export function applyRecheck(state: State, { tasks: [id = ""] }: CheckRequest, [result]: CheckResult[]): void {
  const task = taskOf(state, id);
  const recheck = task.rechecks?.shift();
  const error = recheck?.error;
  const isAltered =
    result?.status === "failed"
      ? error !== undefined && result.diagnosis.fingerprint !== error && !pointsOutward(result.diagnosis)
      : result?.status === "passed";
  if (!isAltered) return;
  if (recheck?.present) {
    task.rechecks?.unshift({ ...recheck, on: recheck.present, since: state.files.tree, present: undefined });
    return;
  }
  reopen(state, task);
  task.recheck = "unrelated";
}
