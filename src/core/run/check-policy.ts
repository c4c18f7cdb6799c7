import type { Check } from "../checks.ts";
import { currentAttempt } from "./attempt.ts";
import type { CheckRequest } from "./events.ts";
import type { Failed, Gate, State } from "./state.ts";

/** A free way past a failure: the stack's safe command for it, the check's own `fix`, or one more run. */
export type Recovery = "remedy" | "fix" | "rerun";

/** What to try, in order and once each, before a failure stands. A `fix` edits files, so it waits for some work. */
export function recoveriesFor({ purpose }: CheckRequest, check: Check, { diagnosis, reruns }: Failed): Recovery[] {
  // A `Verify:` that was red by chance would make any work look proven.
  if (purpose === "before")
    return diagnosis.class === "transient" || diagnosis.kind === "connection-refused" ? ["rerun"] : [];
  const judgesWork = purpose === "task" || purpose === "gate";
  if (!judgesWork && purpose !== "baseline") return [];
  const recoveries: Recovery[] = ["remedy"];
  if (judgesWork && check.fix) recoveries.push("fix");
  if (diagnosis.class === "transient" && !reruns) recoveries.push("rerun");
  return recoveries;
}

/** Before any work, all that is red must be found. Anywhere else the first failure decides. */
export const stopsAtFailure = ({ purpose }: CheckRequest): boolean => purpose !== "baseline" && purpose !== "before";

/** Where no work has been done since, a check that has just passed on the same files is not run again. */
export const mayReusePass = (state: State, { purpose }: CheckRequest): boolean =>
  purpose === "gate" || (purpose === "task" && currentAttempt(state)?.by === "nobody");

/** A gate's failure stands once the same check has failed twice on the same files. Until then it may be a flake. */
export const isConfirmedRed = ({ red }: Gate): boolean =>
  !!red?.failed && (!!red.failed.reruns || red.failedBefore.includes(red.failed.name));
