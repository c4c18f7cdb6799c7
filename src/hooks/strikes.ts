import type { HookCall } from "./call.ts";

/** The failures of one tool on one target since it last succeeded there. */
export interface Trouble {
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

type Try = Pick<HookCall, "tool" | "target" | "id" | "isPolling" | "writes">;

const STRIKES = 3;
const KEPT_ERRORS = 4;
const KEPT_TROUBLES = 20;
/** After such a pause, a person or the world may have changed something. */
const LAPSE_MS = 120_000;

export const PIVOTS = `Pivot in one of four ways:
1. Switch to another kind of tool.
2. Break the task into smaller steps, and try one of them.
3. Escalate: explain the repeated failure to the user, and ask for guidance.
4. Delegate it to a subagent.`;

const isSame = (trouble: Trouble, { tool, target }: Try) => trouble.tool === tool && trouble.target === target;

export const troubleWith = (memory: Trouble[], attempt: Try): Trouble | undefined =>
  memory.find((trouble) => isSame(trouble, attempt));

export const isOut = (memory: Trouble[], attempt: Try): boolean =>
  !attempt.isPolling && (troubleWith(memory, attempt)?.strikes ?? 0) >= STRIKES;

const forgive = (memory: Trouble[], when: (trouble: Trouble) => boolean) =>
  memory.map((trouble) => (when(trouble) ? { ...trouble, strikes: 0 } : trouble));

/** A change of tool or a change of target is a new approach. */
const moveOn = (memory: Trouble[], { tool, target }: Try) =>
  forgive(memory, (trouble) => (trouble.tool === tool) !== (trouble.target === target));

export const afterPause = (memory: Trouble[], now: number): Trouble[] =>
  forgive(memory, ({ lastAt }) => now - lastAt > LAPSE_MS);

export function afterSuccess(memory: Trouble[], attempt: Try): Trouble[] {
  const others = memory.filter((trouble) => !isSame(trouble, attempt));
  // After an edit, the same command runs on other code.
  return forgive(moveOn(others, attempt), () => attempt.writes.length > 0);
}

export function afterFailed(memory: Trouble[], attempt: Try, error: Trouble["errors"][number], now: number): Trouble[] {
  const { tool, target, id } = attempt;
  const { strikes = 0, failures = 0, errors = [] } = troubleWith(memory, attempt) ?? {};
  const others = moveOn(memory, attempt).filter((trouble) => !isSame(trouble, attempt));
  const trouble = { tool, target, strikes: strikes + 1, failures: failures + 1, lastAt: now, lastId: id };
  return [...others, { ...trouble, errors: [...errors, error].slice(-KEPT_ERRORS) }].slice(-KEPT_TROUBLES);
}
