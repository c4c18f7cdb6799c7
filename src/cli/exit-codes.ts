import type { ErrorKind } from "../core/errors.ts";
import type { Ending } from "../core/run/events.ts";

export const EXIT_FOR_ERROR: Record<ErrorKind, number> = { fault: 1, usage: 2, waiting: 5, locked: 6 };

const EXIT_FOR_VERDICT: Record<Ending, number> = {
  COMPLETED: 0,
  BLOCKED: 3,
  INCOMPLETE: 4,
  WAITING: 5,
  INTERRUPTED: 130,
};

/** A signal's own code comes first, also when it ended a wait for a person. */
export const exitCodeFor = (verdict: Ending, { exitCode }: { exitCode?: number }): number =>
  (verdict !== "COMPLETED" && exitCode) || EXIT_FOR_VERDICT[verdict];
