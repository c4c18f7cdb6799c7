import type { HookCall } from "./call.ts";

/** The failures of one tool on one target since it last succeeded there. */
export interface FailureStreak {
  tool: string;
  target: string;
  /** How many of the failures came in a row, with nothing changed between them. */
  strikes: number;
  failures: number;
  /** The latest few. */
  errors: { error: string; fingerprint: string }[];
  lastAt: number;
  lastId: string;
}

type ToolUse = Pick<HookCall, "tool" | "target" | "id" | "isPolling" | "writes">;

const MAX_FAILURES_IN_A_ROW = 3;
const KEPT_ERRORS = 4;
const KEPT_STREAKS = 20;
/** After such a pause, a person or the world may have changed something. */
const RESET_AFTER_MS = 120_000;

export const OTHER_APPROACHES = `Pivot in one of four ways:
1. Switch to another kind of tool.
2. Break the task into smaller steps, and try one of them.
3. Escalate: explain the repeated failure to the user, and ask for guidance.
4. Delegate it to a subagent.`;

const isSame = (streak: FailureStreak, { tool, target }: ToolUse) => streak.tool === tool && streak.target === target;

export const streakFor = (streaks: FailureStreak[], attempt: ToolUse): FailureStreak | undefined =>
  streaks.find((streak) => isSame(streak, attempt));

export const hasFailedTooOften = (streaks: FailureStreak[], attempt: ToolUse): boolean =>
  !attempt.isPolling && (streakFor(streaks, attempt)?.strikes ?? 0) >= MAX_FAILURES_IN_A_ROW;

const resetStrikes = (streaks: FailureStreak[], when: (streak: FailureStreak) => boolean) =>
  streaks.map((streak) => (when(streak) ? { ...streak, strikes: 0 } : streak));

/** A change of tool or a change of target is a new approach. */
const afterNewApproach = (streaks: FailureStreak[], { tool, target }: ToolUse) =>
  resetStrikes(streaks, (streak) => (streak.tool === tool) !== (streak.target === target));

export const afterPause = (streaks: FailureStreak[], now: number): FailureStreak[] =>
  resetStrikes(streaks, ({ lastAt }) => now - lastAt > RESET_AFTER_MS);

export function afterSuccess(streaks: FailureStreak[], attempt: ToolUse): FailureStreak[] {
  const others = streaks.filter((streak) => !isSame(streak, attempt));
  // After an edit, the same command runs on other code.
  return resetStrikes(afterNewApproach(others, attempt), () => attempt.writes.length > 0);
}

export function withFailure(
  streaks: FailureStreak[],
  attempt: ToolUse,
  error: FailureStreak["errors"][number],
  now: number,
): FailureStreak[] {
  const { tool, target, id } = attempt;
  const { strikes = 0, failures = 0, errors = [] } = streakFor(streaks, attempt) ?? {};
  const others = afterNewApproach(streaks, attempt).filter((streak) => !isSame(streak, attempt));
  const streak = { tool, target, strikes: strikes + 1, failures: failures + 1, lastAt: now, lastId: id };
  return [...others, { ...streak, errors: [...errors, error].slice(-KEPT_ERRORS) }].slice(-KEPT_STREAKS);
}
